// Checks a matrix product on the host, with nothing taken from the device but the result.
#pragma once

#include <cstddef>
#include <functional>

namespace bench {

/// C = alpha · A · B + beta · C₀, with each matrix as a function of (row, column).
struct ProductCheck {
  using Element = std::function<double(size_t, size_t)>;
  size_t m;
  size_t n;
  size_t k;
  double alpha;
  Element a;
  Element b;
  double beta;
  Element c_before;
  Element c;
  bool show_transposed;  ///< C is the transpose of the matrix that the user knows
};

/// Throws WrongResult unless this element of C is within the tolerance of `expected`, or is the same
/// infinity, or both are NaN.
void require_element(const ProductCheck& product, size_t row, size_t column, long double expected,
                     double tolerance);

/// Whether `check_product` recomputes every element of a product of this shape.
bool is_recomputed(size_t m, size_t n, size_t k);

/// For doubles. Throws WrongResult with the first wrong element. A small product is recomputed in extended
/// precision. A large one is multiplied by a random vector, which takes O(n²), and only a row that differs is
/// recomputed.
void check_product(const ProductCheck& product);

}  // namespace bench
