#pragma once

#include <map>
#include <string>
#include <vector>

#include "device/session.hpp"
#include "support/progress.hpp"

namespace clbench {

struct Ceilings {
  std::map<std::string, double> rates;  ///< GFLOPS for a name that starts with "fp", else GB/s
  bool failed = false;
};

/// Measures the ceilings that these cases refer to, by running the cases that define them.
Ceilings measure_ceilings(Session& session, const std::vector<Case>& selected, Progress& progress);

}  // namespace clbench
