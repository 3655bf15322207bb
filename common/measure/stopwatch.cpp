#include "measure/stopwatch.hpp"

#include <algorithm>

#include "support/clock.hpp"
#include "support/watchdog.hpp"

namespace clbench {
namespace {

constexpr int64_t kShortestDelayNs = 100'000;
constexpr int64_t kLongestDelayNs = 20'000'000;
constexpr cl_uint kCalibrationSteps = 20'000;
// Libraries, and drivers such as PoCL, may compile inside an enqueue.
constexpr double kCompileSeconds = 300;

}  // namespace

Stopwatch::Stopwatch(const Queue& queue, Programs& programs, double timeout_seconds)
    : queue_(queue),
      timeout_seconds_(timeout_seconds),
      delay_(programs.internal("harness/delay.cl", "delay")),
      sink_(queue.handle.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_WRITE_ONLY, sizeof(cl_uint)) {}

int64_t Stopwatch::delay_for(int64_t enqueue_ns) {
  return std::min(kShortestDelayNs + 2 * enqueue_ns, kLongestDelayNs);
}

Sample Stopwatch::bare(const Enqueue& enqueue) {
  queue_.handle.finish();
  return finish(enqueue, {}, now_ns());
}

Sample Stopwatch::delayed(const Enqueue& enqueue, int64_t enqueue_ns) {
  if (ns_per_step_ == 0) {
    spin(kCalibrationSteps).wait();  // the first launch may compile
    learn_pace(spin(kCalibrationSteps), kCalibrationSteps);
  }
  const auto steps = static_cast<cl_uint>(static_cast<double>(delay_for(enqueue_ns)) / ns_per_step_) + 1;
  const int64_t start_ns = now_ns();
  const cl::Event gate = spin(steps);
  Sample sample = finish(enqueue, gate, start_ns);
  learn_pace(gate, steps);  // clocks change as the device warms up
  return sample;
}

Sample Stopwatch::finish(const Enqueue& enqueue, const cl::Event& gate, int64_t start_ns) {
  Sample sample;
  Run run(queue_, gate);
  {
    const watchdog::Deadline deadline(timeout_seconds_ > 0 ? timeout_seconds_ + kCompileSeconds : 0);
    const int64_t before = now_ns();
    enqueue(run);
    for (const Queue* queue : run.queues()) queue->handle.flush();
    sample.enqueue_ns = now_ns() - before;
  }
  const bool hidden = gate() != nullptr && gate.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE;
  {
    const watchdog::Deadline deadline(timeout_seconds_);
    for (const Queue* queue : run.queues()) queue->handle.finish();
  }
  sample.wall_ns = now_ns() - start_ns;
  sample.timeline = read_timeline(run);
  sample.device_ns = duration_ns(sample.timeline);
  sample.host_wait_ns = hidden ? 0 : host_wait_ns(sample.timeline);
  return sample;
}

cl::Event Stopwatch::spin(cl_uint steps) {
  Run run(queue_, {});
  run.launch(delay_, {1, 1}, steps, sink_);
  queue_.handle.flush();
  return run.commands().front().event;
}

void Stopwatch::learn_pace(const cl::Event& delay, cl_uint steps) {
  delay.wait();
  const auto took = delay.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                    delay.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  // The limits keep the delay bounded where the stamps are nonsense.
  const double pace = std::clamp(static_cast<double>(took) / steps, 0.5, 1e5);
  // One delay that the operating system held up must not shorten the next ones much.
  ns_per_step_ = ns_per_step_ == 0 ? pace : std::min(pace, 1.1 * ns_per_step_);
}

}  // namespace clbench
