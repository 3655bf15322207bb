// Loaded with LD_PRELOAD, this stands between clbench and the real driver, and makes that driver look like
// one that the tests cannot otherwise have. Variables in the environment choose how:
//
//   SHIM_LOG=FILE        records each buffer, program, launch and write of a result file, one on a line
//   SHIM_DURATIONS=A,B…  the launches of kernels other than the harness's last these nanoseconds in turn
//   SHIM_CLOCK=X         every stamp is multiplied by X
//   SHIM_TICK=NS         stamps move in steps of NS, and the device says so
//   SHIM_MARKERS=1       a marker has the stamps of its enqueueing
//   SHIM_NO_FINISH=1     clFinish waits for nothing after a clFlush
//   SHIM_BOARD=NAME      the device is AMD's gfx1030, on this board
//   SHIM_CUDA=SM         the device has this compute capability, and 48 KiB of local memory
//   SHIM_PLATFORM=NAME   the platform's name. Only NVIDIA's takes -cl-nv-verbose
//   SHIM_NO_PROFILING=1  the device refuses a queue with profiling
//   SHIM_HIDE=TEXT       this extension is missing
//   SHIM_GPU=1           the device is a GPU
//   SHIM_IN_ORDER=1      the device has no out-of-order queues
//   SHIM_FREE_BYTES=N    larger buffers cannot be allocated
//   SHIM_FAULT=KERNEL    this kernel faults as on NVIDIA: from its launch on, every wait returns -9999
//   SHIM_DISK_BYTES=N    the disk has no room for a larger result file
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

constexpr cl_int kIllegalAccess = -9999;

// Some drivers adopt the user's locale.
const char* const kLocale = std::setlocale(LC_ALL, "");

const std::set<std::string> kHarnessKernels = {"delay", "evict", "scramble", "digest", "spoil"};

bool faulted = false;
bool flushed = false;
std::map<cl_event, cl_long> durations;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool exceeds(const char* limit, size_t bytes) {
  return !setting(limit).empty() && bytes > std::stoull(setting(limit));
}

void record(const std::string& line) { std::ofstream(setting("SHIM_LOG"), std::ios::app) << line << '\n'; }

cl_int answer(const void* data, size_t size, void* value, size_t* needed) {
  if (needed != nullptr) *needed = size;
  if (value != nullptr) std::memcpy(value, data, size);
  return CL_SUCCESS;
}

cl_int answer(const std::string& text, void* value, size_t* needed) {
  return answer(text.c_str(), text.size() + 1, value, needed);
}

void assign_duration(cl_event event) {
  static size_t launches = 0;
  std::vector<cl_long> list;
  std::istringstream text(setting("SHIM_DURATIONS"));
  for (std::string item; std::getline(text, item, ',');) list.push_back(std::stoll(item));
  if (!list.empty()) durations[event] = list[launches++ % list.size()];
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info query, size_t size, void* value, size_t* needed) {
  constexpr cl_device_info kAmdBoard = 0x4038;
  const std::map<cl_device_info, std::string> amd = {{CL_DEVICE_NAME, "gfx1030"},
                                                     {CL_DEVICE_EXTENSIONS, "cl_amd_device_attribute_query"},
                                                     {kAmdBoard, setting("SHIM_BOARD")}};
  if (!setting("SHIM_BOARD").empty() && amd.contains(query)) return answer(amd.at(query), value, needed);
  if (const std::string sm = setting("SHIM_CUDA"); !sm.empty()) {
    const std::array<cl_uint, 2> capability = {static_cast<cl_uint>(std::stoi(sm) / 10),
                                               static_cast<cl_uint>(std::stoi(sm) % 10)};
    const cl_ulong local_bytes = 48 << 10;
    if (query == CL_DEVICE_EXTENSIONS) return answer("cl_nv_device_attribute_query", value, needed);
    if (query == 0x4000 || query == 0x4001)
      return answer(&capability.at(query % 2), sizeof(cl_uint), value, needed);
    if (query == CL_DEVICE_LOCAL_MEM_SIZE) return answer(&local_bytes, sizeof local_bytes, value, needed);
  }
  const cl_int status = REAL(clGetDeviceInfo)(device, query, size, value, needed);
  if (status != CL_SUCCESS || value == nullptr) return status;
  if (query == CL_DEVICE_TYPE && !setting("SHIM_GPU").empty()) {
    *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  }
  if (query == CL_DEVICE_PROFILING_TIMER_RESOLUTION && !setting("SHIM_TICK").empty()) {
    *static_cast<size_t*>(value) = std::stoul(setting("SHIM_TICK"));
  }
  if (query == CL_DEVICE_QUEUE_PROPERTIES && !setting("SHIM_IN_ORDER").empty()) {
    *static_cast<cl_command_queue_properties*>(value) = CL_QUEUE_PROFILING_ENABLE;
  }
  if (const std::string hidden = setting("SHIM_HIDE"); query == CL_DEVICE_EXTENSIONS && !hidden.empty()) {
    if (char* found = std::strstr(static_cast<char*>(value), hidden.c_str()))
      std::fill_n(found, hidden.size(), ' ');
  }
  return status;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, size_t size, void* value,
                         size_t* needed) {
  const std::string name = setting("SHIM_PLATFORM");
  if (query == CL_PLATFORM_NAME && !name.empty()) return answer(name, value, needed);
  return REAL(clGetPlatformInfo)(platform, query, size, value, needed);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* status) {
  if (setting("SHIM_NO_PROFILING").empty() || (properties & CL_QUEUE_PROFILING_ENABLE) == 0)
    return REAL(clCreateCommandQueue)(context, device, properties, status);
  *status = CL_INVALID_QUEUE_PROPERTIES;
  return nullptr;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* given,
                      void (*notify)(cl_program, void*), void* data) {
  constexpr std::string_view kVerbose = "-cl-nv-verbose";
  std::string options = given == nullptr ? "" : given;
  if (const size_t at = options.find(kVerbose);
      at != std::string::npos && setting("SHIM_PLATFORM").starts_with("NVIDIA"))
    options.erase(at, kVerbose.size());
  return REAL(clBuildProgram)(program, count, devices, options.c_str(), notify, data);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  record("buffer " + std::to_string(size));
  if (!exceeds("SHIM_FREE_BYTES", size)) return REAL(clCreateBuffer)(context, flags, size, host, status);
  *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* lengths, cl_int* status) {
  // The harness opens each file with a #line that names it.
  const std::string text = texts[0];
  const size_t name = text.find('"', text.find("#line")) + 1;
  const std::string file = text.substr(name, text.find('"', name) - name);
  record("compile " + file);
  record("source " + file + " " + std::to_string(std::hash<std::string>()(text)));
  return REAL(clCreateProgramWithSource)(context, count, texts, lengths, status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint count, const cl_event* waits,
                              cl_event* event) {
  std::array<char, 256> text{};
  REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, text.size(), text.data(), nullptr);
  const std::string name = text.data();
  record("launch " + name);
  if (name == setting("SHIM_FAULT")) faulted = true;
  const cl_int status =
      REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, local, count, waits, event);
  if (status == CL_SUCCESS && event != nullptr) {
    durations.erase(*event);  // drivers reuse addresses
    if (!kHarnessKernels.contains(name)) assign_duration(*event);
  }
  return status;
}

cl_int clFlush(cl_command_queue queue) {
  flushed = true;
  return REAL(clFlush)(queue);
}

cl_int clFinish(cl_command_queue queue) {
  if (std::exchange(flushed, false) && !setting("SHIM_NO_FINISH").empty()) return CL_SUCCESS;
  const cl_int status = REAL(clFinish)(queue);
  return faulted ? kIllegalAccess : status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info query, size_t size, void* value,
                               size_t* needed) {
  const auto found = durations.find(event);
  const bool assigned = query == CL_PROFILING_COMMAND_END && found != durations.end();
  if (assigned) query = CL_PROFILING_COMMAND_START;
  cl_command_type type = 0;
  REAL(clGetEventInfo)(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
  if (type == CL_COMMAND_MARKER && !setting("SHIM_MARKERS").empty()) query = CL_PROFILING_COMMAND_QUEUED;
  const cl_int status = REAL(clGetEventProfilingInfo)(event, query, size, value, needed);
  cl_long& stamp = *static_cast<cl_long*>(value);
  if (assigned) stamp += found->second;
  if (!setting("SHIM_TICK").empty()) stamp -= stamp % std::stol(setting("SHIM_TICK"));
  if (!setting("SHIM_CLOCK").empty()) stamp = static_cast<cl_long>(stamp * std::stold(setting("SHIM_CLOCK")));
  return status;
}

ssize_t write(int descriptor, const void* data, size_t size) {
  std::error_code ignored;
  const auto file = std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
  if (file.filename().string().starts_with(".clbench-")) {
    record("write " + std::to_string(size));
    if (exceeds("SHIM_DISK_BYTES", size)) {
      errno = ENOSPC;
      return -1;
    }
  }
  return REAL(write)(descriptor, data, size);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
