#pragma once

#include <cstdint>
#include <functional>

#include "device/programs.hpp"
#include "measure/timeline.hpp"

namespace clbench {

/// One run, measured.
struct Sample {
  Timeline timeline;
  int64_t device_ns = 0;
  int64_t wall_ns = 0;       ///< the host's clock, from before the delay until the queues were empty
  int64_t enqueue_ns = 0;    ///< how long the host took to enqueue
  int64_t host_wait_ns = 0;  ///< how long the device waited for that
};

/// Performs one run and times it.
class Stopwatch {
 public:
  using Enqueue = std::function<void(Run&)>;

  Stopwatch(const Queue& queue, Programs& programs, double timeout_seconds);

  /// With nothing ahead, as a caller would run it.
  Sample bare(const Enqueue& enqueue);

  /// Behind a delay long enough to hide a host that needs `enqueue_ns`.
  Sample delayed(const Enqueue& enqueue, int64_t enqueue_ns);

  static int64_t delay_for(int64_t enqueue_ns);

 private:
  Sample finish(const Enqueue& enqueue, const cl::Event& gate, int64_t start_ns);
  cl::Event spin(cl_uint steps);
  void learn_pace(const cl::Event& delay, cl_uint steps);

  const Queue& queue_;
  double timeout_seconds_;
  Kernel delay_;
  cl::Buffer sink_;
  double ns_per_step_ = 0;
};

}  // namespace clbench
