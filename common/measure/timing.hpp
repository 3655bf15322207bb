#pragma once

#include <cstddef>
#include <memory>
#include <optional>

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

}  // namespace clbench
