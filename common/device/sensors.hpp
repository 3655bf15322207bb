// A GPU's own account of its state.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "clbench/device.hpp"

namespace clbench {

struct Reading {
  std::optional<double> clock_mhz = {};
  std::optional<double> power_w = {};
  std::optional<std::set<std::string>> throttle = {};  ///< the reasons: "power", "thermal" or "hardware"
};

/// Empty where there is nothing to read.
using Sensors = std::function<Reading()>;

/// NVIDIA's come through its management library, which is loaded only now.
Sensors find_sensors(const Device& device);

/// AMD's and Intel's, given the device's folder under /sys/bus/pci/devices.
Sensors sysfs_sensors(const std::filesystem::path& folder);

}  // namespace clbench
