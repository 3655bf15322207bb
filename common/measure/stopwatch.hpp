#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "compile/programs.hpp"
#include "device/sensors.hpp"
#include "measure/device_clock.hpp"
#include "measure/timeline.hpp"
#include "measure/work_id.hpp"

namespace clbench {

/// One run, measured.
struct Sample {
  Timeline timeline;  ///< empty where the host's clock timed it
  Enqueued enqueued;
  int64_t time_ns = 0;
  int64_t wall_ns = 0;         ///< the host's clock, from before the delay until the queues were empty
  int64_t enqueue_ns = 0;      ///< how long the host took to enqueue
  int64_t host_wait_ns = 0;    ///< how long the device waited for that
  int64_t unexplained_ns = 0;  ///< the wall time that neither the stamps nor the enqueueing account for
  std::optional<Reading> reading;
};

/// Performs one run and times it.
class Stopwatch {
 public:
  using Enqueue = std::function<void(Run&)>;

  Stopwatch(const Device& device, const Queue& queue, Programs& programs, double timeout_seconds);

  /// What its audit against the host's clock found. The first call takes some milliseconds.
  const DeviceClock& clock();

  /// With nothing ahead, and by the host's clock alone.
  Sample by_host(const Enqueue& enqueue);

  /// The same by the device's clock. This and the next throw BadStamps.
  Sample bare(const Enqueue& enqueue);

  /// Behind a delay long enough to hide a host that needs `enqueue_ns`.
  Sample delayed(const Enqueue& enqueue, int64_t enqueue_ns);

  static int64_t delay_for(int64_t enqueue_ns);

 private:
  Sample perform(Run& run, const Enqueue& enqueue, const std::function<void()>& while_running);
  Run start_run(const cl::Event& gate);
  std::optional<Reading> read_sensors();
  cl::Event spin(cl_uint steps);
  void learn_pace(const cl::Event& delay, cl_uint steps);

  const Device& device_;
  const Queue& queue_;
  double timeout_seconds_;
  Kernel delay_;
  cl::Buffer sink_;
  cl::Kernel bracket_;
  double ns_per_step_ = 0;
  std::optional<DeviceClock> clock_;
  std::unique_ptr<Sensors> sensors_;
  int64_t next_reading_ns_ = 0;
};

}  // namespace clbench
