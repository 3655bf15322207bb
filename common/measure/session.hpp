#pragma once

#include <map>
#include <set>
#include <string>

#include "measure/cache_flush.hpp"
#include "measure/stopwatch.hpp"
#include "measure/timing.hpp"
#include "memory/array_tools.hpp"

namespace clbench {

/// What all the benchmarks of one process share on their device.
class Session {
 public:
  Session(const Device& device, const BuildSettings& settings, const Timing& timing);

  /// The queue of this name, made at the first call.
  const Queue& named_queue(const std::string& name, bool in_order);

  /// Waits for every queue, and says whether the device still answers. After a kernel fault it does not.
  bool drain();

  const Device& device;
  const BuildSettings settings;
  const Timing timing;
  const Sources sources{settings.kernel_dir, settings.cases};
  const cl::Context context{device.handle};
  const Queue queue = make_queue("main", true);
  Programs programs{device, queue, sources, settings};
  ArrayTools array_tools{device, queue, programs};
  Stopwatch stopwatch{device, queue, programs, timing.timeout_seconds};
  CacheFlush flush{device, queue, programs, timing.flush_bytes};
  /// For each file that has failed to build, the lines of its logs that a row already holds.
  std::map<std::string, std::set<std::string>> log_lines_shown;

 private:
  [[nodiscard]] Queue make_queue(const std::string& name, bool in_order) const;

  std::map<std::pair<std::string, bool>, Queue> queues_;
};

}  // namespace clbench
