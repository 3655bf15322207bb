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
  if (!setting("SHIM_BOARD").empty() && amd.contains(query)) {
    if (needed != nullptr) *needed = amd.at(query).size() + 1;
    if (value != nullptr) std::memcpy(value, amd.at(query).c_str(), amd.at(query).size() + 1);
    return CL_SUCCESS;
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
  record("compile " + text.substr(name, text.find('"', name) - name));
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
