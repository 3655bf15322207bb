// What all the hooks share: the settings, the application's objects, the figures, and the lock over them.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "objects.hpp"
#include "tally.hpp"

namespace clbench::layer {

/// From the environment, as tools/clbench_track/subjects/application/layer.py sets it.
struct Settings {
  std::string folder;
  uint64_t trace_limit = 0;
  std::string sampling;
  bool digests_reads = false;
  std::string capture_folder;   ///< empty unless launches are to be saved
  std::string capture_kernels;  ///< a pattern for their names on each line, or nothing for all
  uint64_t capture_limit = 0;   ///< the bytes that one launch may reach
};

/// The lock is never held during a call to the driver, whose callbacks may call us.
class Process {
 public:
  /// It is never freed, since other threads may outlive exit().
  static Process& instance();

  const Settings settings;
  std::atomic<bool> has_user_events = false;
  std::atomic<int64_t> open_user_events = 0;
  std::timed_mutex mutex;

  // These need the lock.
  Programs programs;
  Memory memory;
  uint64_t unplaced_build_ns = 0;  ///< since the latest command
  Tally& tally();
  ProcessRecord& figures() { return tally().journal().process(); }

 private:
  Process();

  Tally* tally_ = nullptr;
};

/// Holds the lock for one expression, or for as long as it is kept.
class Locked {
 public:
  Process* operator->() const { return &process_; }

 private:
  Process& process_ = Process::instance();
  std::lock_guard<std::timed_mutex> lock_{process_.mutex};
};

/// On the host's monotonic clock.
uint64_t now_ns();

/// Counts the call if the driver has refused it, and returns `status`.
cl_int noted(std::string_view function, cl_int status);

/// The same for a function that returns an object. `create` takes the place for the status.
template <class Create>
auto noted(std::string_view function, cl_int* status_out, Create create) {
  cl_int status = CL_SUCCESS;
  auto* const object = create(&status);
  if (status_out != nullptr) *status_out = status;
  noted(function, status);
  return object;
}

}  // namespace clbench::layer
