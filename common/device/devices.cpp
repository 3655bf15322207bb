#include "device/devices.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "device/identity.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// How well a spec names a device, best first. "A10" is all of a word of one card, and part of an A100's.
enum class Fit { exact, words, platform, part, none };

Fit fit_of(const std::string& name, const std::string& spec) {
  const std::string text = lower(name);
  if (text == spec) return Fit::exact;
  const auto in_word = [&](size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at]));
  };
  Fit best = Fit::none;
  for (size_t at = text.find(spec); at != std::string::npos; at = text.find(spec, at + 1)) {
    best = std::min(best, in_word(at - 1) || in_word(at + spec.size()) ? Fit::part : Fit::words);
  }
  return best;
}

Fit fit_of(const Device& device, const std::string& spec) {
  const auto only = [&](const char* letters) { return spec.find_first_not_of(letters) == std::string::npos; };
  if (spec == "gpu" || spec == "cpu") return device.type == spec ? Fit::exact : Fit::none;
  // A short number is meant as an index, though it may be in a name.
  if (only("0123456789:") && (!only("0123456789") || spec.size() < 3)) {
    return device.index == spec ? Fit::exact : Fit::none;
  }
  const Fit platform = fit_of(device.platform, spec) <= Fit::words ? Fit::platform : Fit::none;
  return std::min({fit_of(device.name, spec), fit_of(device.board, spec), platform});
}

// A discrete GPU, an integrated one, a CPU, and the rest.
int rank_of(const Device& device) {
  return device.is_gpu() ? device.unified_memory : device.is_cpu() ? 2 : 3;
}

std::string listed(const Device& device) {
  return fmt::format("\n  {}  {} ({}, {})", device.index, device.board, device.type, device.platform);
}

}  // namespace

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

const Device& choose_device(const std::vector<Device>& devices, const std::string& spec,
                            std::string* remark) {
  if (devices.empty()) {
    throw UsageError("no OpenCL device found. Install your GPU's OpenCL driver, or PoCL (pocl-opencl-icd)");
  }
  const auto fit = [&](const Device& device) {
    return spec.empty() ? Fit::exact : fit_of(device, lower(spec));
  };
  const Device& chosen = *std::ranges::min_element(
      devices, {}, [&](const Device& device) { return std::pair(fit(device), rank_of(device)); });
  std::string all;
  std::string rivals;
  for (const Device& device : devices) {
    all += listed(device);
    const bool rival = spec.empty() ? device.type == chosen.type : fit(device) == fit(chosen);
    if (rival && &device != &chosen) rivals += listed(device);
  }
  if (fit(chosen) == Fit::none) {
    throw UsageError(fmt::format("--device: no device matches '{}'. The devices are:{}", spec, all));
  }
  if (remark == nullptr) return chosen;
  const std::string use = fmt::format("using {} ({})", chosen.board, chosen.index);
  if (!rivals.empty()) {
    *remark = fmt::format("{}. For another, give --device its index:{}", use, rivals);
  } else if (fit(chosen) == Fit::part) {
    *remark = fmt::format("{}, though '{}' is only part of a word of its name", use, spec);
  } else if (spec.empty() && !chosen.is_gpu()) {
    *remark = fmt::format("no GPU found; using {}{}", chosen.is_cpu() ? "the CPU: " : "", chosen.board);
  }
  return chosen;
}

}  // namespace clbench
