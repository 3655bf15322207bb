#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>

namespace clbench {

/// The host's steady clock.
inline int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// The processor time that the calling thread has used.
inline int64_t thread_cpu_ns() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

constexpr int64_t to_ns(double seconds) { return static_cast<int64_t>(seconds * 1e9); }

}  // namespace clbench
