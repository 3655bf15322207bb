#include "dgemm/inputs.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include <clbench/random.hpp>

namespace bench::dgemm {

const char* name_of(Inputs inputs) {
  constexpr std::array kNames = {"uniform", "normal", "scaled",    "sparse",
                                 "spread",  "wild",   "subnormal", "infinite"};
  return kNames.at(static_cast<size_t>(inputs));
}

double draw(Inputs inputs, char matrix, size_t index, size_t line) {
  using Limits = std::numeric_limits<double>;
  const auto seed = uint64_t{static_cast<unsigned char>(matrix)};
  const double uniform = clbench::Random<double>{seed}(index);
  // At least 0, and under 1.
  const auto fraction = [seed](size_t at) { return (1 + clbench::Random<double>{~seed}(at)) / 2; };
  switch (inputs) {
    case Inputs::uniform:
      break;
    case Inputs::normal:
      return std::sqrt(-2 * std::log(1 - fraction(index))) * std::cos(std::numbers::pi * uniform);
    case Inputs::scaled:
      return std::ldexp(uniform, static_cast<int>(401 * fraction(line)) - 200);
    case Inputs::sparse:
      return line == 1 || fraction(index) < 0.25 ? 0 : uniform;
    case Inputs::spread:
      return std::ldexp(uniform, static_cast<int>(12 * fraction(index)));
    case Inputs::wild:
      return std::ldexp(uniform, static_cast<int>(64 * fraction(index)));
    case Inputs::subnormal:
      return std::ldexp(uniform, matrix == 'A' ? 200 : -1030);
    case Inputs::infinite:
      if (matrix == 'A' && index % 101 == 0) return index % 2 == 0 ? Limits::infinity() : Limits::quiet_NaN();
  }
  return uniform;
}

}  // namespace bench::dgemm
