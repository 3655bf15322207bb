// What the checks of products share: random vectors to multiply both sides by, and the error to allow.
#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <clbench/random.hpp>

#include "gemm/elements.hpp"

namespace bench {

using Wide = long double;

/// A sum, with the sum of its terms' squares to judge its rounding error by.
struct Sum {
  Wide value = 0;
  double squares = 0;

  void add(Wide term) {
    value += term;
    squares += static_cast<double>(term) * static_cast<double>(term);
  }
};

/// A row of a matrix that is a function of (row, column).
template <class Matrix>
std::vector<double> row_of(const Matrix& matrix, size_t row, size_t length) {
  std::vector<double> elements(length);
  for (size_t j = 0; j < length; ++j) elements[j] = matrix(row, j);
  return elements;
}

/// It is kept apart, since beside a call a compiler holds the sums in memory, which is several times slower.
template <class Weight>
[[gnu::noinline]] Sum weighted_sum(const std::vector<double>& elements, const std::vector<Weight>& weights) {
  Sum sum;
  for (size_t j = 0; j < elements.size(); ++j) sum.add(elements[j] * weights[j]);
  return sum;
}

/// Weights between 1 and 2 in size. None is near 0, so no element can hide.
inline std::vector<double> probe_vector(size_t count) {
  std::vector<double> weights(count);
  for (size_t i = 0; i < count; ++i) {
    const double draw = clbench::Random<double>::named("probe")(i);
    weights[i] = draw + std::copysign(1.0, draw);
  }
  return weights;
}

/// The relative error to allow a sum of this many terms in T. Rounding errors add up like a random walk.
template <class T = double>
double rounding_allowance(size_t terms) {
  return 4 * std::numeric_limits<T>::epsilon() * std::sqrt(static_cast<double>(terms + 2));
}

/// The error to allow one element of a product.
struct Rounding {
  double of_terms = 0;   ///< as a share of the root of its terms' squares
  double of_result = 0;  ///< as a share of the element itself, where storing it rounds it further
  double least = 0;

  [[nodiscard]] double tolerance(double terms_size, double result) const {
    return of_terms * terms_size + of_result * std::abs(result) + least;
  }
};

/// How a product of halves keeps its partial sums.
enum class Sums {
  in_reals,
  on_matrix_units,  ///< in floats, rounded toward zero after every 16 terms. Those errors do not cancel
  in_elements,      ///< as CLBlast does
};

/// For a product of Ts that is `k` deep.
template <class T>
Rounding rounding_of(size_t k, Sums sums = Sums::in_reals) {
  constexpr double kHalfEpsilon = 0x1p-10;
  constexpr double kFloatEpsilon = std::numeric_limits<float>::epsilon();
  double of_terms = rounding_allowance<RealOf<T>>(k);
  if (!std::is_same_v<T, Half>) return {of_terms};
  if (sums == Sums::on_matrix_units) of_terms += 2 * kFloatEpsilon * static_cast<double>(k) / 16;
  if (sums == Sums::in_elements) of_terms *= kHalfEpsilon / kFloatEpsilon;
  return {of_terms, kHalfEpsilon / 2, 0x1p-25};
}

}  // namespace bench
