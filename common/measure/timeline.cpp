#include "measure/timeline.hpp"

#include <algorithm>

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

}  // namespace clbench
