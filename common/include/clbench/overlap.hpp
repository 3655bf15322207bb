// Counters that a fixture with several queues may return from `own_counters`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "clbench/fixture.hpp"

namespace clbench {

/// The share of a run with two or more commands under way, and the share with none.
inline Fixture::Counters overlap_counters(std::span<const Run::Interval> commands) {
  std::vector<std::pair<uint64_t, int>> edges;
  for (const Run::Interval& command : commands) {
    edges.insert(edges.end(), {{command.start_ns, 1}, {command.end_ns, -1}});
  }
  std::ranges::sort(edges);
  double total = 0;
  double overlapped = 0;
  double idle = 0;
  int running = 0;
  for (size_t i = 0; i + 1 < edges.size(); ++i) {
    running += edges[i].second;
    const auto length = static_cast<double>(edges[i + 1].first - edges[i].first);
    total += length;
    if (running >= 2) overlapped += length;
    if (running == 0) idle += length;
  }
  total = std::max(total, 1.0);
  return {{"overlap_percent", 100 * overlapped / total}, {"idle_percent", 100 * idle / total}};
}

}  // namespace clbench
