#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "measure/timeline.hpp"
#include "support/statistics.hpp"
#include "support/text.hpp"

namespace clbench {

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
