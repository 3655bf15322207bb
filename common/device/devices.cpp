#include <set>

#include "device/devices.hpp"

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "device/identity.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clbench {

Device inspect(const cl::Device& handle, std::string index) {
  const std::string extensions = trim(handle.getInfo<CL_DEVICE_EXTENSIONS>());
  Device device;
  static_cast<DeviceIdentity&>(device) =
      identify(handle(), {clGetDeviceInfo, clGetPlatformInfo, clGetDeviceIDs});
  device.handle = handle;
  device.index = std::move(index);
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
  // PoCL's CUDA device has the extension too, but neither the options nor the PTX of NVIDIA's compiler.
  if (device.platform.starts_with("NVIDIA") && has_extension(extensions, "cl_nv_device_attribute_query")) {
    device.nvidia_sm = static_cast<int>(10 * handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() +
                                        handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>());
  }
  device.unified_memory = device.is_cpu() || handle.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != 0;
  device.images = handle.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != 0;
  device.clock_mhz = handle.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>();
  device.timer_resolution = handle.getInfo<CL_DEVICE_PROFILING_TIMER_RESOLUTION>();
  return device;
}

void make_ids_distinct(std::vector<Device>& devices) {
  std::set<std::string> seen;
  for (Device& device : devices) {
    if (!seen.insert(device.id).second) device.id = hash_text(device.id + device.index);
  }
}

std::vector<Device> find_devices() {
  const std::vector<cl::Platform> platforms = find_platforms();
  std::vector<Device> devices;
  for (size_t p = 0; p < platforms.size(); ++p) {
    try {
      std::vector<cl::Device> handles;
      platforms[p].getDevices(CL_DEVICE_TYPE_ALL, &handles);
      for (size_t d = 0; d < handles.size(); ++d) {
        devices.push_back(inspect(handles[d], fmt::format("{}:{}", p, d)));
      }
    } catch (const cl::Error& error) {  // one broken driver must not hide the others
      if (error.err() != CL_DEVICE_NOT_FOUND) note(fmt::format("platform {}: {}", p, message_of(error)));
    }
  }
  make_ids_distinct(devices);
  return devices;
}

}  // namespace clbench
