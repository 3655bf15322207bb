// The program that estimates a launch's time on a recorded GPU.
#pragma once

#include <span>
#include <string>

#include "clbench/run.hpp"
#include "compile/unit.hpp"

namespace clbench {

/// Says why a row has no estimate.
struct NotSimulated : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Simulator {
 public:
  struct Estimate {
    double time_ns = 0;
    std::string bound;
  };

  /// `real` runs and verifies the kernels. Throws UsageError where the program or the record is missing.
  Simulator(const std::string& wanted, const Device& real);

  /// Has the GPU's name and limits, and the real device's handle and memory.
  [[nodiscard]] const Device& device() const { return device_; }

  /// For a launch that is about to be enqueued, with the queue empty. Throws NotSimulated.
  [[nodiscard]] Estimate estimate(const Unit& unit, const Kernel& kernel, const Grid& grid,
                                  std::span<const detail::Argument> arguments, const Queue& queue,
                                  bool cold) const;

  [[nodiscard]] double clearing_ns(size_t bytes) const;

 private:
  std::string program_;
  std::string gpu_;  // its description, as JSON
  Device device_;
};

}  // namespace clbench
