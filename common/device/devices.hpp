// Finding devices, and choosing one.
#pragma once

#include <string>
#include <vector>

#include "clbench/device.hpp"

namespace clbench {

/// Every platform, or none. This must be the first use of OpenCL.
std::vector<cl::Platform> find_platforms();

/// Every device of every platform.
std::vector<Device> find_devices();

/// Some drivers give every card of a model the same UUID.
void make_ids_distinct(std::vector<Device>& devices);

/// What a device that the caller already has says about itself.
Device inspect(const cl::Device& handle, std::string index = "0:0");

/// The device that --device names best. With no `spec`, a discrete GPU, else an integrated one, else the CPU.
/// `remark` gets what the user should know of a choice that was not plain. Throws UsageError.
const Device& choose_device(const std::vector<Device>& devices, const std::string& spec,
                            std::string* remark = nullptr);

}  // namespace clbench
