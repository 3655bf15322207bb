// From single runs to the figures of one row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "measure/instance.hpp"

namespace clbench {

/// What a benchmark's warm-up found. It holds for all of its repetitions.
struct Schedule {
  size_t runs = 1;
  bool cold = false;
  int64_t wall_ns = 0;
  int64_t enqueue_ns = 0;
};

struct Measurement {
  double median_ns = 0;
  double rate = 0;  ///< GB/s or GFLOPS; 0 for a bare time
  std::map<std::string, double> counters;
  std::vector<std::string> warnings;
};

/// How many timed runs to make, when one takes `device_ns` on the device and costs `cost_ns` in all.
size_t choose_runs(const Options& options, int64_t device_ns, int64_t cost_ns);

/// The value at `fraction` of the way through the sorted values, interpolated.
double quantile(std::vector<double> values, double fraction);

/// Warms an instance up after its first run.
Schedule warm_up(Instance& instance, const Options& options);

Measurement measure(Instance& instance, const Case& item, const Schedule& schedule);

/// Adds peak_percent, and a warning for a rate far past a ceiling that `binds`.
void compare_with_ceiling(Measurement& measurement, const Work& work, double ceiling, bool binds);

}  // namespace clbench
