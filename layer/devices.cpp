#include "devices.hpp"

#include <algorithm>
#include <array>

namespace clbench::layer {
namespace {

// Two cards of one model may differ in nothing else. A sub-device has the place of its card.
size_t place_of(cl_device_id device, cl_platform_id platform) {
  while (auto* parent = info<cl_device_id>(driver().clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE))
    device = parent;
  std::array<cl_device_id, 256> all{};
  driver().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, all.size(), all.data(), nullptr);
  return std::ranges::find(all, device) - all.begin();
}

}  // namespace

std::string describe_device(cl_device_id device) {
  // Queries of extensions, which older headers lack.
  constexpr cl_device_info kUuid = 0x106A;
  constexpr cl_device_info kAmdBoard = 0x4038;

  const auto query = driver().clGetDeviceInfo;
  const auto text = [&](cl_device_info which) { return text_info(query, device, which); };
  const std::string extensions = text(CL_DEVICE_EXTENSIONS);
  const auto has = [&](const char* extension) { return extensions.find(extension) != std::string::npos; };

  std::string uuid;
  if (has("cl_khr_device_uuid")) {
    for (const unsigned char byte : info<std::array<unsigned char, 16>>(query, device, kUuid))
      uuid += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  }
  const auto type = info<cl_device_type>(query, device, CL_DEVICE_TYPE);
  auto* const platform = info<cl_platform_id>(query, device, CL_DEVICE_PLATFORM);
  std::string description = text(CL_DEVICE_NAME);
  for (const std::string& part : {
           has("cl_amd_device_attribute_query") ? text(kAmdBoard) : "",
           std::string((type & CL_DEVICE_TYPE_GPU) != 0   ? "gpu"
                       : (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu"
                                                          : "accelerator"),
           text_info(driver().clGetPlatformInfo, platform, CL_PLATFORM_NAME),
           text(CL_DRIVER_VERSION),
           text(CL_DEVICE_VERSION),
           uuid,
           std::to_string(place_of(device, platform)),
       }) {
    description += '\0' + part;
  }
  return description;
}

}  // namespace clbench::layer
