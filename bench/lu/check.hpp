#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace bench::lu {

/// A matrix as a function of (row, column).
using Elements = std::function<double(size_t, size_t)>;

/// A factorisation as LAPACK stores it: U, with the unit triangle L below its diagonal.
struct Factors {
  size_t n;
  size_t ld;
  std::vector<double> values;
  std::vector<int> pivots;  ///< counted from 0; empty without pivoting

  [[nodiscard]] double at(size_t row, size_t column) const { return values[row * ld + column]; }
};

/// Throws WrongResult for a zero pivot, for a scaled residual of P·A − L·U that rounding cannot explain, and
/// with pivoting for |L| > 1. Takes O(n²), by multiplying both sides with a random vector.
void check_factors(const Elements& a, const Factors& factors);

}  // namespace bench::lu
