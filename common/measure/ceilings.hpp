#pragma once

#include <map>
#include <set>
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
  std::string item_name = {};

  /// The time that this ceiling allows for the part of `work` that it limits.
  [[nodiscard]] double least_ns(const Work& work) const {
    return work.*rate.amount * work.ceiling_share * rate.per_nanosecond / value;
  }
};

struct Ceilings {
  std::map<std::string, Ceiling> by_name;
  std::set<std::string> tried = {};  ///< those too that the device lacks, or that failed
  bool failed = false;
};

/// Measures these ceilings, by running the cases that define them.
Ceilings measure_ceilings(Rig& rig, std::set<std::string> wanted, Progress& progress);
/// The same for those that these benchmarks refer to.
Ceilings measure_ceilings(Rig& rig, const std::vector<Selected>& selected, Progress& progress);

/// Adds peak_percent to a measured row, and a warning where it is far past what the device can do. Data of
/// up to `cache_bytes` may rightly beat the memory's bandwidth, unless the row is cold.
void compare_with_ceiling(Row& row, const Ceilings& ceilings, size_t cache_bytes);

}  // namespace clbench
