#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "device/sensors.hpp"
#include "measure/row.hpp"

namespace clbench {

/// Sums up the sensors' readings during the timed runs of a row.
class DeviceState {
 public:
  /// `elapsed_ns` counts from the first of those runs.
  void add(const Reading& reading, int64_t elapsed_ns);

  /// `busy_share` is the part of their wall time that the device spent on the runs themselves.
  void describe(Row& row, double busy_share) const;

 private:
  std::vector<double> clocks_;
  std::vector<double> powers_;
  std::map<std::string, size_t> throttled_;
  size_t throttle_readings_ = 0;
  int64_t elapsed_ns_ = 0;
};

}  // namespace clbench
