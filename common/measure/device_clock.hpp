// Whether a driver's timestamps can be believed.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace clbench {

/// One kernel's start on the device's clock, and the host's clock before its enqueue and after its end.
struct Sighting {
  int64_t host_before = 0;
  uint64_t device = 0;
  int64_t host_after = 0;
};

struct DeviceClock {
  std::string fault;    ///< why the stamps are useless; empty where they are sound
  int64_t tick_ns = 1;  ///< the step in which they really move
};

/// The stamps must advance as the host's clock does, no faster and no slower. A busy host only widens the
/// bounds, so it cannot make a sound clock fail. `resolution_ns` is the tick that the driver states.
DeviceClock audit_clock(std::span<const Sighting> sightings, int64_t resolution_ns);

/// The median, unless the times span few ticks. Runs start anywhere within a tick, so the mean of those at
/// the median and a tick beside it then tells more than the timer can.
double typical_time(const std::vector<double>& times, int64_t tick_ns);

}  // namespace clbench
