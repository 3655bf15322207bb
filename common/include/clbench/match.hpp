#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace clbench {

/// How Buffer::expect compares each number. With no tolerance of any kind, it asks for the same bits. With
/// one, NaN never matches, and an infinity matches only itself.
struct Match {
  double tolerance = 0;  ///< absolute
  size_t offset = 0;     ///< elements at the start that must stay unwritten; indexes count from after them
  size_t columns = 0;    ///< where set, a mismatch is shown as [row][column]
  double relative = 0;   ///< this share of the expected value is added to `tolerance`
  uint64_t ulps = 0;     ///< a value this many steps of its type away matches too
  size_t lanes = 0;      ///< where set, only the first lanes of a vector count: 3 for a cl_float3

  template <class T>
  [[nodiscard]] bool accepts(T actual, T wanted) const {
    static_assert(std::is_arithmetic_v<T>, "expect compares numbers and vectors; read() an array of structs");
    using Bytes = std::array<std::byte, sizeof(T)>;
    if (tolerance == 0 && relative == 0 && ulps == 0) {
      return std::bit_cast<Bytes>(actual) == std::bit_cast<Bytes>(wanted);
    }
    if (actual == wanted) return true;
    const double error = std::abs(static_cast<double>(actual) - static_cast<double>(wanted));
    if (!std::isfinite(error)) return false;
    const double allowed = tolerance + relative * std::abs(static_cast<double>(wanted));
    if (allowed != 0 && error <= allowed) return true;
    return (actual < wanted ? rank(wanted) - rank(actual) : rank(actual) - rank(wanted)) <= ulps;
  }

 private:
  // Neighbouring values of the type have neighbouring ranks, modulo 2⁶⁴.
  template <class T>
  static uint64_t rank(T value) {
    if constexpr (std::is_floating_point_v<T>) {
      using Bits = std::conditional_t<sizeof(T) == sizeof(uint32_t), uint32_t, uint64_t>;
      const uint64_t magnitude = std::bit_cast<Bits>(std::abs(value));
      return value < 0 ? 0 - magnitude : magnitude;
    } else {
      return static_cast<uint64_t>(+value);
    }
  }
};

}  // namespace clbench
