#include "measure/timeline.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "support/statistics.hpp"
#include "support/text.hpp"

namespace clbench {

Timeline read_timeline(const Run& run) {
  const auto context_of = [](const Queue* queue) { return queue->handle.getInfo<CL_QUEUE_CONTEXT>(); };
  for (const Queue* queue : run.queues()) {
    if ((queue->handle.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_PROFILING_ENABLE) == 0 ||
        context_of(queue) != context_of(&run.main_queue()))
      throw BadStamps("the fixture uses a queue without profiling, or one of another context");
  }
  Timeline timeline;
  timeline.reserve(run.commands().size());
  for (const Run::Command& command : run.commands()) {
    const bool library = command.opening() != nullptr;
    const cl::Event& first = library ? command.opening : command.event;
    timeline.push_back({
        .start = library ? first.getProfilingInfo<CL_PROFILING_COMMAND_END>()
                         : first.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
        .end = library ? command.event.getProfilingInfo<CL_PROFILING_COMMAND_START>()
                       : command.event.getProfilingInfo<CL_PROFILING_COMMAND_END>(),
        .queued = first.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>(),
        .submitted = first.getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>(),
        .closed = library ? command.event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>() : 0,
        .name = command.name,
        .queue = command.queue->name,
        .in_order = command.queue->in_order,
        .waits = command.waits,
        .code = command.code,
        .grid = command.grid,
    });
  }
  return timeline;
}

int64_t duration_ns(const Timeline& timeline) {
  uint64_t start = UINT64_MAX;
  uint64_t end = 0;
  for (const Span& span : timeline) {
    if (span.end < span.start || span.end == 0) {
      throw BadStamps(fmt::format("the driver's timestamps make no sense: {} ran from {} to {}", span.name,
                                  span.start, span.end));
    }
    start = std::min(start, span.start);
    end = std::max(end, span.end);
  }
  return static_cast<int64_t>(std::min<uint64_t>(end - start, INT64_MAX));
}

int64_t host_wait_ns(const Timeline& timeline, uint64_t Span::*arrived) {
  uint64_t waited = 0;
  uint64_t busy_until = 0;
  std::vector<std::reference_wrapper<const Span>> in_order(timeline.begin(), timeline.end());
  std::ranges::stable_sort(in_order, {}, [](const Span& span) { return span.queued; });
  for (const Span& span : in_order) {
    // A command cannot have been queued after it started, whatever the skew between the two clocks.
    const uint64_t arrival = std::min(span.*arrived, span.start);
    if (busy_until != 0 && arrival > busy_until) waited += arrival - busy_until;
    // The inside of a library call is hidden. Where the host was in the call for most of it, it set the pace.
    const uint64_t length = span.end - span.start;
    if (span.closed > span.start + length / 2) waited += std::min(span.closed - span.start, length);
    busy_until = std::max(busy_until, span.end);
  }
  return static_cast<int64_t>(waited);
}

std::vector<Run::Interval> intervals(const Timeline& timeline) {
  const uint64_t origin = std::ranges::min_element(timeline, {}, &Span::start)->start;
  std::vector<Run::Interval> all;
  for (const Span& span : timeline) all.push_back({span.name, span.start - origin, span.end - origin});
  return all;
}

DeviceClock audit_clock(std::span<const Sighting> sightings, int64_t resolution_ns) {
  constexpr double kSkew = 0.02;
  DeviceClock clock{.fault = "", .tick_ns = std::max<int64_t>(resolution_ns, 1)};
  size_t impossible = 0;
  for (size_t i = 1; i < sightings.size(); ++i) {
    const Sighting& earlier = sightings[i - 1];
    const Sighting& later = sightings[i];
    const auto passed = static_cast<int64_t>(later.device - earlier.device);
    const auto least = static_cast<double>(later.host_before - earlier.host_after);
    const auto most = static_cast<double>(later.host_after - earlier.host_before);
    // NVIDIA states 1000 ns for a timer that is much finer. Rounding may move a stamp by 1.
    if ((passed + 1) % clock.tick_ns > 2) clock.tick_ns = 1;
    if (static_cast<double>(passed + resolution_ns) >= (1 - kSkew) * least &&
        static_cast<double>(passed - resolution_ns) <= (1 + kSkew) * most) {
      continue;
    }
    // A driver may reset its clock against the host's once in a while.
    if (++impossible > sightings.size() / 2) {
      clock.fault = fmt::format("the device's clock moved by {} in {}",
                                format_time(static_cast<double>(passed)), format_time((least + most) / 2));
    }
  }
  return clock;
}

double typical_time(const std::vector<double>& times, int64_t tick_ns) {
  constexpr double kManyTicks = 1000;
  const double middle = median(times);
  const auto tick = static_cast<double>(tick_ns);
  if (tick_ns == 1 || middle > kManyTicks * tick) return middle;
  std::vector<double> near;
  std::ranges::copy_if(times, std::back_inserter(near),
                       [&](double time) { return std::abs(time - middle) < 1.5 * tick; });
  return near.empty() ? middle : std::reduce(near.begin(), near.end()) / static_cast<double>(near.size());
}

}  // namespace clbench
