#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>

#include "clbench/elements.hpp"

namespace clbench {

/// Seeded random data as a pure function of the index, so that a check can recompute any input element
/// and needs no copy of the input. Floating-point values are uniform in [-1, 1); integers use every bit.
/// Each lane of a vector has a value of its own.
template <class T>
struct Random {
  uint64_t seed = 0;

  /// The data of the input array with this name.
  static constexpr Random named(std::string_view name) {
    uint64_t seed = 0;
    for (const char letter : name) seed = seed * 131 + static_cast<unsigned char>(letter);
    return {seed};
  }

  T operator()(uint64_t index) const {
    detail::LanesOf<T> lanes{};
    for (size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] = scalar(index * lanes.size() + lane);
    return std::bit_cast<T>(lanes);
  }

 private:
  using Scalar = detail::ScalarOf<T>;

  [[nodiscard]] Scalar scalar(uint64_t index) const {
    // The SplitMix64 finaliser.
    uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15ULL + seed * 0xD1B54A32D192ED03ULL;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
    bits ^= bits >> 31U;
    if constexpr (std::is_floating_point_v<Scalar>) {
      constexpr unsigned kDigits = std::numeric_limits<Scalar>::digits;
      const auto mantissa = static_cast<int64_t>(bits >> (64U - kDigits));
      return static_cast<Scalar>(mantissa) / static_cast<Scalar>(1ULL << (kDigits - 1)) - 1;
    } else {
      return static_cast<Scalar>(bits);
    }
  }
};

}  // namespace clbench
