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

/// NVIDIA's, through its management library, which is loaded only now.
Sensors nvml_sensors(const Device& device);

/// AMD's and Intel's, given the device's folder under /sys/bus/pci/devices.
Sensors sysfs_sensors(const std::filesystem::path& folder);

inline Sensors find_sensors(const Device& device) {
  if (device.nvidia_sm != 0) return nvml_sensors(device);
  return device.bus_address.empty() ? nullptr : sysfs_sensors("/sys/bus/pci/devices/" + device.bus_address);
}

}  // namespace clbench
