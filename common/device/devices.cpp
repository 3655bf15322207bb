#include "device/devices.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "device/nvidia_driver.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Empty where the driver does not know the query.
std::string raw_info(const cl::Device& device, cl_device_info query, size_t bytes) {
  std::string value(bytes, '\0');
  return clGetDeviceInfo(device(), query, bytes, value.data(), nullptr) == CL_SUCCESS ? value : "";
}

// A card's UUID stays the same wherever it is plugged in. With none, its place on this host stands in.
std::string identify(const Device& device, const std::string& extensions) {
  constexpr cl_device_info kUuid = 0x106A;
  std::string identity;
  if (!device.is_cpu() && has_extension(extensions, "cl_khr_device_uuid")) {
    identity = raw_info(device.handle, kUuid, 16);
  }
  if (identity.find_first_not_of('\0') == std::string::npos) {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    identity = host.data() + device.platform + device.index.substr(device.index.find(':'));
  }
  return hash_text(device.name + identity);
}

std::string type_name(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "gpu";
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu" : "other";
}

bool is_named_by(const Device& device, const std::string& spec) {
  if (spec == "gpu" || spec == "cpu") return device.type == spec;
  const bool indexes = spec.find(':') < spec.size() && spec.find_first_not_of("0123456789:") > spec.size();
  return indexes ? device.index == spec : lower(device.name).find(spec) != std::string::npos;
}

}  // namespace

Device inspect(const cl::Device& handle, std::string index) {
  const std::string extensions = trim(handle.getInfo<CL_DEVICE_EXTENSIONS>());
  Device device;
  device.handle = handle;
  device.index = std::move(index);
  device.name = trim(handle.getInfo<CL_DEVICE_NAME>());
  device.type = type_name(handle.getInfo<CL_DEVICE_TYPE>());
  device.platform = trim(cl::Platform(handle.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>());
  device.driver = trim(handle.getInfo<CL_DRIVER_VERSION>());
  device.id = identify(device, extensions);
  device.memory = handle.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
  device.max_allocation = handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  device.cache = handle.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
  device.local_memory = handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  device.max_group = handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
  device.compute_units = handle.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  device.vector_bytes = handle.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>() * sizeof(float);
  device.fp64 = has_extension(extensions, "cl_khr_fp64") || has_extension(extensions, "cl_amd_fp64");
  device.fp16 = has_extension(extensions, "cl_khr_fp16");
  device.out_of_order =
      (handle.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  if (has_extension(extensions, "cl_nv_device_attribute_query")) {
    device.nvidia_sm = static_cast<int>(10 * handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() +
                                        handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>());
  }
  return device;
}

bool has_extension(const std::string& extensions, const std::string& wanted) {
  return (" " + extensions + " ").find(" " + wanted + " ") != std::string::npos;
}

std::vector<Device> find_devices() {
  std::vector<cl::Platform> platforms;
  try {
    const NvidiaDriver unregistered_driver;
    cl::Platform::get(&platforms);
  } catch (const cl::Error& error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) throw;
  }
  std::vector<Device> devices;
  for (size_t p = 0; p < platforms.size(); ++p) {
    try {
      std::vector<cl::Device> handles;
      platforms[p].getDevices(CL_DEVICE_TYPE_ALL, &handles);
      for (size_t d = 0; d < handles.size(); ++d) {
        devices.push_back(inspect(handles[d], fmt::format("{}:{}", p, d)));
      }
    } catch (const cl::Error& error) {  // one broken driver must not hide the others
      if (error.err() != CL_DEVICE_NOT_FOUND) note(fmt::format("platform {}: {}", p, describe(error)));
    }
  }
  return devices;
}

const Device& choose_device(const std::vector<Device>& devices, const std::string& spec) {
  if (devices.empty()) {
    throw UsageError("no OpenCL device found. Install your GPU's OpenCL driver, or PoCL (pocl-opencl-icd)");
  }
  const auto first = [&](const std::string& wanted) {
    return std::ranges::find_if(devices, [&](const Device& device) { return is_named_by(device, wanted); });
  };
  if (spec.empty()) {
    for (const char* type : {"gpu", "cpu"}) {
      if (const auto found = first(type); found != devices.end()) return *found;
    }
    return devices.front();
  }
  if (const auto found = first(lower(spec)); found != devices.end()) return *found;
  std::string known;
  for (const Device& device : devices) {
    known += fmt::format("\n  {}  {} ({})", device.index, device.name, device.type);
  }
  throw UsageError(fmt::format("--device: no device matches '{}'. The devices are:{}", spec, known));
}

}  // namespace clbench
