// The device's timestamps of one run, and what follows from them.
#pragma once

#include <cstdint>
#include <memory>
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

/// Throws where a command of a finished run failed, or where it had none.
void require_completed(const Run& run);

/// Reads the events of a finished run. Throws BadStamps.
Timeline read_timeline(const Run& run);

/// From the earliest start to the latest end. Throws BadStamps.
int64_t duration_ns(const Timeline& timeline);

/// How long the device stood idle inside the run because the host had not yet enqueued the next command.
/// `arrived` is the stamp that tells when a command was there for the device to take.
int64_t host_wait_ns(const Timeline& timeline, uint64_t Span::*arrived = &Span::queued);

/// The same commands, as a fixture sees them.
std::vector<Run::Interval> intervals(const Timeline& timeline);

}  // namespace clbench
