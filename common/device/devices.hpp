// Finding devices, and choosing one.
#pragma once

#include <string>
#include <vector>

#include "clbench/device.hpp"

namespace clbench {

/// Every device of every platform; none where there is no platform. Call it before any other OpenCL.
std::vector<Device> find_devices();

/// What a device that the caller already has says about itself.
Device inspect(const cl::Device& handle, std::string index = "0:0");

/// The device that --device names; with no `spec`, the first GPU, else the first CPU. Throws UsageError.
const Device& choose_device(const std::vector<Device>& devices, const std::string& spec);

/// Whether `wanted` is one of the words of an extension string.
bool has_extension(const std::string& extensions, const std::string& wanted);

}  // namespace clbench
