// What the checks share that multiply both sides of an equation by a random vector.
#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <clbench/random.hpp>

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

}  // namespace bench
