// The profiling layer compiles this too, so it uses no library, and calls OpenCL only through `Queries`.
#pragma once

#include <CL/cl.h>

#include <string>

#include "clbench/identity.hpp"

namespace clbench {

struct Queries {
  decltype(&clGetDeviceInfo) device_info;
  decltype(&clGetPlatformInfo) platform_info;
  decltype(&clGetDeviceIDs) device_ids;
};

DeviceIdentity identify(cl_device_id device, const Queries& queries);

/// Where a device, or the one that a sub-device is part of, comes among those of its platform.
size_t place_of(cl_device_id device, const Queries& queries);

/// Whether `wanted` is one of the words of an extension string.
bool has_extension(const std::string& extensions, const std::string& wanted);

/// AMD's driver gives a `slot` such as "02:00.0" with no PCI domain, and an MI300A has a GPU there in each of
/// four domains. This is the whole address where only one AMD device has that slot, and otherwise empty.
std::string amd_bus_address(const std::string& slot, const std::string& devices = "/sys/bus/pci/devices");

/// A name without the parts that a driver's update changes, and with the compute units where nothing else
/// tells two boards of one chip apart.
std::string model_of(const std::string& name, const std::string& board, size_t compute_units);

}  // namespace clbench
