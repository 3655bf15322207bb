#include "output/trace.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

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

}  // namespace

void Trace::add(const std::string& benchmark, const Timeline& timeline, double median_ns) {
  const int pid = ++processes_;
  std::vector<Lane> lanes;
  const std::vector<int> lane_of = assign_lanes(timeline, lanes);
  const int first_track = tracks_ + 1;
  events_.push_back(metadata("process_name", pid, first_track, benchmark));
  events_.back()["args"]["median_ns"] = median_ns;
  for (const Lane& lane : lanes) events_.push_back(metadata("thread_name", pid, ++tracks_, lane.name));

  // Drivers leave some stamps at 0, and take others from a clock that runs a little ahead.
  const auto before = [](uint64_t stamp, uint64_t next) { return stamp == 0 ? next : std::min(stamp, next); };
  const auto submitted = [&](const Span& span) { return before(span.submitted, span.start); };
  const auto queued = [&](const Span& span) { return before(span.queued, submitted(span)); };
  uint64_t origin = UINT64_MAX;
  for (const Span& span : timeline) origin = std::min(origin, queued(span));

  const auto event = [&](const char* phase, const std::string& name, size_t command, uint64_t stamp) {
    return Json{{"ph", phase},
                {"name", name},
                {"cat", "opencl"},
                {"pid", pid},
                {"tid", first_track + lane_of[command]},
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
    events_.push_back(std::move(slice));
    // Each end of an arrow attaches to the slice that it lies in.
    const auto middle = [&](size_t command) {
      return std::midpoint(timeline[command].start, timeline[command].end);
    };
    for (const Step source : span.waits) {
      Json tail = event("s", "waits", source, middle(source));
      Json head = event("f", "waits", i, middle(i));
      tail["id"] = head["id"] = ++flows_;
      head["bp"] = "e";
      events_.push_back(std::move(tail));
      events_.push_back(std::move(head));
    }
  }
}

std::string Trace::text(const std::string& device) const {
  const Json about = {{"clbench_format", "1"}, {"device", device}};
  std::string text = R"({"displayTimeUnit":"ns","otherData":)" + to_text(about, -1) + R"(,"traceEvents":[)";
  const char* separator = "\n";
  for (const Json& event : events_) text += std::exchange(separator, ",\n") + to_text(event, -1);
  return text + "\n]}\n";
}

}  // namespace clbench
