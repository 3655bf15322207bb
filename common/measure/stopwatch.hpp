#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "clbench/fixture.hpp"
#include "compile/programs.hpp"
#include "device/sensors.hpp"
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
  int64_t cost_ns = 0;         ///< the wall time with all that the harness did for it
  int64_t cpu_ns = 0;          ///< the same in the host's processor time
  Reading reading;
  Fixture::Counters counters;
};

/// How a run is timed.
enum class Method {
  by_host,  ///< with nothing ahead, as a caller would make it, and by the host's clock alone
  bare,     ///< the same by the device's clock
  delayed,  ///< by the device's clock, behind a delay that hides the host's enqueueing
};

/// Calls `enqueue`, and then appends to the run whatever else any thread has enqueued meanwhile. A fixture
/// may use plain OpenCL, past its Run, and those commands belong to the run all the same.
void enqueue_all(Run& run, const std::function<void(Run&)>& enqueue);

/// Performs one run and times it.
class Stopwatch {
 public:
  using Enqueue = std::function<void(Run&)>;

  Stopwatch(Programs& programs, double timeout_seconds);

  /// What its audit against the host's clock found. The first call takes some milliseconds.
  const DeviceClock& clock();

  /// `enqueue_ns` is the time that a delay must hide. Throws BadStamps where the device's clock fails.
  Sample time(Method method, const Enqueue& enqueue, int64_t enqueue_ns = 0);

  static int64_t delay_for(int64_t enqueue_ns);

 private:
  Sample delayed(const Enqueue& enqueue, int64_t enqueue_ns);
  Sample perform(Method method, const cl::Event& gate, const Enqueue& enqueue,
                 const std::function<void()>& while_running);
  Reading read_sensors();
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
  Sensors sensors_;
  int64_t next_reading_ns_ = 0;
};

}  // namespace clbench
