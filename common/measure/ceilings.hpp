#pragma once

#include <map>
#include <string>
#include <vector>

#include "measure/rig.hpp"
#include "measure/row.hpp"
#include "measure/selection.hpp"
#include "support/progress.hpp"

namespace clbench {

struct Ceiling {
  double value;
  Rate rate;
};

struct Ceilings {
  std::map<std::string, Ceiling> by_name;
  bool failed = false;
};

/// Measures the ceilings that these benchmarks refer to, by running the cases that define them.
Ceilings measure_ceilings(Rig& rig, const std::vector<Selected>& selected, Progress& progress);

/// Adds peak_percent to a measured row, and a warning where it is far past what the device can do. Data of
/// up to `cache_bytes` may rightly beat the memory's bandwidth, unless the row is cold.
void compare_with_ceiling(Row& row, const Ceilings& ceilings, size_t cache_bytes);

}  // namespace clbench
