// The harness's device timing alone, for a program that keeps its own main, context and queue.
// This header chooses no OpenCL version, and needs neither the C++ bindings nor any kernel of yours.
#pragma once

#include <functional>
#include <memory>

// The types behind cl_command_queue and cl_event.
struct _cl_command_queue;  // NOLINT(bugprone-reserved-identifier)
struct _cl_event;          // NOLINT(bugprone-reserved-identifier)

namespace clbench {

/// Times commands on the device's clock, behind a delay that hides the host's enqueueing:
///
///     clbench::DeviceTimer timer(queue);
///     for (auto _ : state) {
///       state.SetIterationTime(timer.command([&](cl_event* event) { clEnqueue…(queue, …, event); }));
///     }
///
/// Each call waits for the queue, and returns seconds. Any failure is a std::runtime_error.
class DeviceTimer {
 public:
  enum class Cache { warm, cold };

  /// The queue must be in order, and have CL_QUEUE_PROFILING_ENABLE. `cold` flushes ahead of every call.
  explicit DeviceTimer(_cl_command_queue* queue, Cache cache = Cache::warm);
  ~DeviceTimer();

  /// One command, which gets the event that `enqueue` is given. The timer releases it.
  double command(const std::function<void(_cl_event**)>& enqueue);

  /// Any number of commands on the queue, such as a library call: from the first start to the last end.
  double commands(const std::function<void()>& enqueue);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace clbench
