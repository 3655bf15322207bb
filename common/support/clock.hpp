#pragma once

#include <chrono>
#include <cstdint>

namespace clbench {

/// The host's steady clock.
inline int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

constexpr int64_t to_ns(double seconds) { return static_cast<int64_t>(seconds * 1e9); }

}  // namespace clbench
