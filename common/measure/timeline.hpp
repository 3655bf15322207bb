// The device's timestamps of one run, what follows from them, and whether they can be believed.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "clbench/run.hpp"

namespace clbench {

/// One command, in nanoseconds of the device's clock.
struct Span {
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t queued = 0;
  uint64_t submitted = 0;
  uint64_t closed = 0;  ///< when the host came back from a library call; 0 for other commands
  std::string name = {};
  std::string queue = {};
  bool in_order = true;
  std::vector<Step> waits = {};
  std::shared_ptr<const Kernel::Code> code = {};
  Grid grid = {};
};

/// In the order of enqueueing, but with plain OpenCL calls last.
using Timeline = std::vector<Span>;

/// The driver's timestamps cannot be used.
struct BadStamps : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Reads the events of a finished run. Throws BadStamps.
Timeline read_timeline(const Run& run);

/// From the earliest start to the latest end. Throws BadStamps.
int64_t duration_ns(const Timeline& timeline);

/// How long the device stood idle inside the run because the host had not yet enqueued the next command.
/// `arrived` is the stamp that tells when a command was there for the device to take.
int64_t host_wait_ns(const Timeline& timeline, uint64_t Span::*arrived = &Span::queued);

/// The same commands, as a fixture sees them.
std::vector<Run::Interval> intervals(const Timeline& timeline);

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
