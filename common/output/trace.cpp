#include <algorithm>
#include <numeric>
#include <utility>

#include "output/formats.hpp"

namespace clbench {
namespace {

struct Lane {
  std::string queue;
  std::string name;
  uint64_t busy_until = 0;
};

// A viewer drops slices that overlap on one track, so a queue gets as many lanes as it needs.
// Returns each command's lane.
std::vector<int> assign_lanes(const Timeline& timeline, std::vector<Lane>& lanes) {
  std::vector<size_t> order(timeline.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return timeline[i].start; });
  std::vector<int> lane_of(timeline.size());
  for (const size_t i : order) {
    const Span& span = timeline[i];
    auto lane = std::ranges::find_if(lanes, [&](const Lane& other) {
      return other.queue == span.queue && other.busy_until <= span.start;
    });
    if (lane == lanes.end()) {
      const auto taken = std::ranges::count(lanes, span.queue, &Lane::queue);
      lane = lanes.insert(
          lane, {span.queue, taken == 0 ? span.queue : fmt::format("{} ({})", span.queue, taken + 1)});
    }
    lane->busy_until = span.end;
    lane_of[i] = static_cast<int>(lane - lanes.begin());
  }
  return lane_of;
}

Json metadata(const char* kind, int pid, int tid, const std::string& name) {
  return {{"ph", "M"}, {"name", kind}, {"pid", pid}, {"tid", tid}, {"args", {{"name", name}}}};
}

// Tracks and arrows are numbered through the whole trace.
struct Trace {
  std::vector<Json> events;
  int processes = 0;
  int tracks = 0;
  int arrows = 0;
};

void add_process(Trace& trace, const Row& row) {
  const Timeline& timeline = row.timeline;
  const int pid = ++trace.processes;
  std::vector<Lane> lanes;
  const std::vector<int> lane_of = assign_lanes(timeline, lanes);
  const int first_track = trace.tracks + 1;
  trace.events.push_back(metadata("process_name", pid, first_track, row.item->name));
  trace.events.back()["args"]["median_ns"] = row.real_ns;
  for (const Lane& lane : lanes)
    trace.events.push_back(metadata("thread_name", pid, ++trace.tracks, lane.name));

  // Drivers leave some stamps at 0, and take others from a clock that runs a little ahead.
  const auto before = [](uint64_t stamp, uint64_t next) { return stamp == 0 ? next : std::min(stamp, next); };
  const auto submitted = [&](const Span& span) { return before(span.submitted, span.start); };
  const auto queued = [&](const Span& span) { return before(span.queued, submitted(span)); };
  uint64_t origin = UINT64_MAX;
  for (const Span& span : timeline) origin = std::min(origin, queued(span));

  const auto event = [&](const char* phase, const std::string& name, size_t step, uint64_t stamp) {
    return Json{{"ph", phase},
                {"name", name},
                {"cat", "opencl"},
                {"pid", pid},
                {"tid", first_track + lane_of[step]},
                {"ts", static_cast<double>(stamp - origin) / 1000}};
  };
  for (size_t i = 0; i < timeline.size(); ++i) {
    const Span& span = timeline[i];
    Json slice = event("X", span.name, i, span.start);
    slice["dur"] = static_cast<double>(span.end - span.start) / 1000;
    slice["args"] = {{"id", i},
                     {"queue", span.queue},
                     {"in_order", span.in_order},
                     {"queued_ns", queued(span) - origin},
                     {"submitted_ns", submitted(span) - origin},
                     {"start_ns", span.start - origin},
                     {"end_ns", span.end - origin},
                     {"waits", span.waits}};
    trace.events.push_back(std::move(slice));
    // Each end of an arrow attaches to the slice that it lies in.
    const auto middle = [&](size_t step) { return std::midpoint(timeline[step].start, timeline[step].end); };
    for (const Step source : span.waits) {
      Json tail = event("s", "waits", source, middle(source));
      Json head = event("f", "waits", i, middle(i));
      tail["id"] = head["id"] = ++trace.arrows;
      head["bp"] = "e";
      trace.events.push_back(std::move(tail));
      trace.events.push_back(std::move(head));
    }
  }
}

}  // namespace

std::string to_trace(const std::vector<Row>& rows, const std::string& device) {
  Trace trace;
  for (const Row& row : rows) add_process(trace, row);
  const Json about = {{"clbench_format", "1"}, {"device", device}};
  std::string text = R"({"displayTimeUnit":"ns","otherData":)" + to_text(about, -1) + R"(,"traceEvents":[)";
  const char* separator = "\n";
  for (const Json& event : trace.events) text += std::exchange(separator, ",\n") + to_text(event, -1);
  return text + "\n]}\n";
}

}  // namespace clbench
