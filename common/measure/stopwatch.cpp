#include "measure/stopwatch.hpp"

#include <algorithm>
#include <thread>

#include "support/clock.hpp"
#include "support/watchdog.hpp"

namespace clbench {
namespace {

constexpr int64_t kShortestDelayNs = 100'000;
constexpr int64_t kLongestDelayNs = 20'000'000;
constexpr cl_uint kCalibrationSteps = 20'000;
constexpr std::chrono::microseconds kBetweenSightings(1500);
constexpr int64_t kBetweenReadingsNs = 5'000'000;
// Libraries, and drivers such as PoCL, may compile inside an enqueue.
constexpr double kCompileSeconds = 300;

void require_completed(const Run& run) {
  if (run.commands().empty()) throw std::runtime_error("the fixture enqueued nothing");
  for (const Run::Command& command : run.commands()) {
    if (const cl_int status = command.event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); status < 0) {
      throw cl::Error(status, "a command on the device");
    }
  }
}

}  // namespace

Stopwatch::Stopwatch(Programs& programs, double timeout_seconds)
    : device_(programs.device),
      queue_(programs.queue),
      timeout_seconds_(timeout_seconds),
      delay_(programs.internal("harness/delay.cl", "delay")),
      sink_(programs.context, CL_MEM_WRITE_ONLY, sizeof(cl_uint)),
      bracket_(programs.internal("harness/delay.cl", "delay").handle()) {
  bracket_.setArg(0, cl_uint{0});  // a delay of no steps
  bracket_.setArg(1, sink_);
}

int64_t Stopwatch::delay_for(int64_t enqueue_ns) {
  return std::min(kShortestDelayNs + 2 * enqueue_ns, kLongestDelayNs);
}

const DeviceClock& Stopwatch::clock() {
  if (clock_) return *clock_;
  spin(0).wait();  // the first launch may compile
  std::array<Sighting, 6> sightings;
  try {
    for (Sighting& sighting : sightings) {
      std::this_thread::sleep_for(kBetweenSightings);
      sighting.host_before = now_ns();
      const cl::Event event = spin(0);
      event.wait();
      sighting.host_after = now_ns();
      sighting.device = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    }
  } catch (const cl::Error& error) {
    if (error.err() != CL_PROFILING_INFO_NOT_AVAILABLE) throw;
    return clock_.emplace(DeviceClock{"the device offers no profiling timestamps"});
  }
  return clock_.emplace(audit_clock(sightings, static_cast<int64_t>(device_.timer_resolution)));
}

Sample Stopwatch::time(Method method, const Enqueue& enqueue, int64_t enqueue_ns) {
  queue_.handle.finish();
  return method == Method::delayed ? delayed(enqueue, enqueue_ns) : perform(method, {}, enqueue, [] {});
}

Sample Stopwatch::delayed(const Enqueue& enqueue, int64_t enqueue_ns) {
  if (ns_per_step_ == 0) {
    spin(kCalibrationSteps).wait();  // the first launch may compile
    learn_pace(spin(kCalibrationSteps), kCalibrationSteps);
    sensors_ = find_sensors(device_);
  }
  const auto steps = static_cast<cl_uint>(static_cast<double>(delay_for(enqueue_ns)) / ns_per_step_) + 1;
  const int64_t start_ns = now_ns();
  const cl::Event gate = spin(steps);
  const int64_t spin_ns = now_ns() - start_ns;
  bool in_time = false;
  Reading reading;
  Sample sample = perform(Method::delayed, gate, enqueue, [&] {
    in_time = gate.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE;
    reading = read_sensors();
  });
  sample.reading = std::move(reading);

  const auto delay_start = gate.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  const auto delay_end = gate.getProfilingInfo<CL_PROFILING_COMMAND_END>();
  sample.unexplained_ns -= static_cast<int64_t>(delay_end - delay_start);
  sample.wall_ns += spin_ns;
  // Some GPUs' drivers pass nothing on until the delay has ended, however early the host was. A CPU's
  // driver stamps every command as submitted only when it can start.
  if (in_time && device_.is_gpu() && sample.timeline.front().submitted >= delay_end) {
    sample.host_wait_ns = host_wait_ns(sample.timeline, &Span::submitted);
  } else if (!in_time) {
    sample.host_wait_ns = host_wait_ns(sample.timeline);
  }
  learn_pace(gate, steps);  // clocks change as the device warms up
  return sample;
}

Sample Stopwatch::perform(Method method, const cl::Event& gate, const Enqueue& enqueue,
                          const std::function<void()>& while_running) {
  Run run(queue_, gate, bracket_);
  Sample sample;
  const int64_t start_ns = now_ns();
  {
    const watchdog::Deadline deadline(timeout_seconds_ > 0 ? timeout_seconds_ + kCompileSeconds : 0);
    enqueue_all(run, enqueue);
    for (const Queue* queue : run.queues()) queue->handle.flush();
    sample.enqueue_ns = now_ns() - start_ns;
  }
  while_running();
  {
    const watchdog::Deadline deadline(timeout_seconds_);
    for (const Queue* queue : run.queues()) queue->handle.finish();
    // With Mesa's rusticl 22.3, finishing a queue that has just been flushed waits for nothing.
    const auto& commands = run.commands();
    if (!commands.empty() &&
        commands.back().event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) {
      for (const Run::Command& command : commands) command.event.wait();
    }
  }
  sample.time_ns = sample.wall_ns = now_ns() - start_ns;
  require_completed(run);
  sample.enqueued = Enqueued::by(run);
  if (method == Method::by_host) return sample;
  sample.timeline = read_timeline(run);
  sample.time_ns = duration_ns(sample.timeline);
  sample.unexplained_ns = sample.wall_ns - sample.enqueue_ns - sample.time_ns;
  return sample;
}

// The run is in the queue by now, so the time that this takes is not the device's.
Reading Stopwatch::read_sensors() {
  const int64_t start_ns = now_ns();
  if (!sensors_ || start_ns < next_reading_ns_) return {};
  Reading reading = sensors_();
  next_reading_ns_ = start_ns + std::max(kBetweenReadingsNs, 50 * (now_ns() - start_ns));
  return reading;
}

cl::Event Stopwatch::spin(cl_uint steps) {
  Run run(queue_);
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
