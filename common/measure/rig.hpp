#pragma once

#include "device/session.hpp"
#include "measure/cache_flush.hpp"
#include "measure/stopwatch.hpp"
#include "measure/timing.hpp"

namespace clbench {

/// A session, with the instruments that measure on it.
struct Rig {
  Rig(const Device& device, const BuildSettings& build, const Timing& timing)
      : timing(timing),
        session(device, build, timing.timeout_seconds),
        stopwatch(device, session.queue, session.programs, timing.timeout_seconds),
        flush(device, session.queue, session.programs, timing.flush_bytes) {}

  const Timing timing;
  Session session;
  Stopwatch stopwatch;
  CacheFlush flush;
};

}  // namespace clbench
