#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "measure/cache_flush.hpp"
#include "measure/row.hpp"
#include "measure/stopwatch.hpp"
#include "memory/array_tools.hpp"

namespace clbench {

class Simulator;

/// What the command line says about measuring.
struct Timing {
  size_t iterations = 0;  ///< 0 leaves the number of timed runs to the harness
  std::optional<double> min_seconds = {};
  double warmup_seconds = 0;
  std::optional<double> budget_seconds = {};
  double timeout_seconds = 120;
  bool cold = true;
  std::optional<size_t> flush_bytes = {};
  bool verify = true;
  bool settle = true;
  std::shared_ptr<const Simulator> simulator = {};  ///< the clock of --simulate
};

/// A reason to skip a case that lies in the size of its problem.
struct Excessive : Unsupported {
  Excessive(Outcome::Excess excess, const std::string& reason) : Unsupported(reason), excess(excess) {}
  Outcome::Excess excess;
};

/// The memory that this process may use: the machine's, or the lowest limit of its control group and of those
/// around it. A container or a Slurm job is killed at that limit, however much the machine has.
size_t find_host_memory(const std::filesystem::path& root = "/");

/// What all the benchmarks of one process share on their device.
class Session {
 public:
  Session(const Device& device, const BuildSettings& settings, const Timing& timing);

  /// The queue of this name, made at the first call.
  const Queue& named_queue(const std::string& name, bool in_order);

  /// Waits for every queue, and says whether the device still answers. After a kernel fault it does not.
  bool drain();

  /// Runs `work` and sorts what it throws. A UsageError passes through, and a dead device ends the program.
  Outcome attempt(const std::function<void()>& work);

  const Device& device;
  const Timing timing;
  const size_t host_memory = find_host_memory();
  const cl::Context context{device.handle};
  const Queue queue = make_queue("main", true);
  Programs programs;
  ArrayTools array_tools{programs};
  Stopwatch stopwatch{programs, timing.timeout_seconds};
  CacheFlush flush{programs, timing.flush_bytes};

 private:
  [[nodiscard]] Queue make_queue(const std::string& name, bool in_order) const;
  std::string without_repeats(const std::string& error);

  std::map<std::pair<std::string, bool>, Queue> queues_;
  std::map<std::string, std::set<std::string>> log_lines_shown_;  // for each file that has failed to build
};

}  // namespace clbench
