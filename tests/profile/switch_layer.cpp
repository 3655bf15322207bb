// A layer that makes any driver act as NVIDIA's does: clSetCommandQueueProperty turns a queue's profiling on
// and off, for the commands that are enqueued from then on. At exit it prints how many launches were stamped.
//
// It has a clock of its own, since what is sampled depends on the times, and a busy machine's are anything:
// the stamped commands last the nanoseconds in COMMAND_NS, which are parted by spaces, in turn.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <map>
#include <mutex>
#include <sstream>
#include <thread>
#include <vector>

namespace {

constexpr cl_bitfield kProfiling = CL_QUEUE_PROFILING_ENABLE;

const cl_icd_dispatch* below;
std::mutex mutex;
std::map<cl_command_queue, bool> profiled;
std::map<cl_event, cl_ulong> durations;  // of those that are stamped
long stamped_launches = 0;

bool is_profiled(cl_command_queue queue) {
  const std::lock_guard lock(mutex);
  return profiled[queue];
}

void set_profiled(cl_command_queue queue, bool on) {
  const std::lock_guard lock(mutex);
  profiled[queue] = on;
}

cl_ulong next_duration() {
  static const auto list = [] {
    const char* given = std::getenv("COMMAND_NS");
    std::istringstream text(given == nullptr ? "5000" : given);
    return std::vector<cl_ulong>(std::istream_iterator<cl_ulong>(text), {});
  }();
  static size_t commands = 0;
  return list[commands++ % list.size()];
}

cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t size, void* value,
                     size_t* needed) {
  if (name != CL_PLATFORM_VENDOR) return below->clGetPlatformInfo(platform, name, size, value, needed);
  const char vendor[] = "NVIDIA Corporation";
  if (value != nullptr) std::memcpy(value, vendor, sizeof vendor);
  if (needed != nullptr) *needed = sizeof vendor;
  return CL_SUCCESS;
}

cl_command_queue create_queue(cl_context context, cl_device_id device, cl_bitfield flags, cl_int* status) {
  cl_command_queue queue = below->clCreateCommandQueue(context, device, flags | kProfiling, status);
  set_profiled(queue, (flags & kProfiling) != 0);
  return queue;
}

cl_int queue_info(cl_command_queue queue, cl_command_queue_info name, size_t size, void* value,
                  size_t* needed) {
  const cl_int status = below->clGetCommandQueueInfo(queue, name, size, value, needed);
  if (name == CL_QUEUE_PROPERTIES && !is_profiled(queue)) *static_cast<cl_bitfield*>(value) &= ~kProfiling;
  return status;
}

cl_int set_property(cl_command_queue queue, cl_bitfield /*flags*/, cl_bool enable, cl_bitfield* before) {
  if (before != nullptr) *before = is_profiled(queue) ? kProfiling : 0;
  set_profiled(queue, enable != CL_FALSE);
  return CL_SUCCESS;
}

// Whether the command is stamped. The yield gives another thread a chance to turn the switch first.
bool note(cl_command_queue queue, const cl_event* event) {
  std::this_thread::yield();
  if (event == nullptr) return false;
  const std::lock_guard lock(mutex);
  durations.erase(*event);  // drivers reuse addresses
  if (profiled[queue]) durations[*event] = next_duration();
  return profiled[queue];
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* size, const size_t* group, cl_uint count, const cl_event* waits,
              cl_event* event) {
  const cl_int status =
      below->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, size, group, count, waits, event);
  if (note(queue, event)) {
    const std::lock_guard lock(mutex);
    ++stamped_launches;
  }
  return status;
}

cl_int download(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                void* host, cl_uint count, const cl_event* waits, cl_event* event) {
  const cl_int status =
      below->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host, count, waits, event);
  note(queue, event);
  return status;
}

cl_int profiling_info(cl_event event, cl_profiling_info name, size_t size, void* value, size_t* needed) {
  const bool is_end = name == CL_PROFILING_COMMAND_END;
  const cl_int status =
      below->clGetEventProfilingInfo(event, is_end ? CL_PROFILING_COMMAND_START : name, size, value, needed);
  const std::lock_guard lock(mutex);
  if (!durations.contains(event)) return CL_PROFILING_INFO_NOT_AVAILABLE;
  if (status == CL_SUCCESS && is_end) *static_cast<cl_ulong*>(value) += durations[event];
  return status;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetLayerInfo(cl_layer_info /*name*/, size_t /*size*/, void* value, size_t* /*needed*/) {
  *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint offered, const cl_icd_dispatch* target, cl_uint* count,
                   const cl_icd_dispatch** own) {
  static cl_icd_dispatch table{};
  table.clGetPlatformInfo = platform_info;
  table.clCreateCommandQueue = create_queue;
  table.clGetCommandQueueInfo = queue_info;
  table.clSetCommandQueueProperty = set_property;
  table.clEnqueueNDRangeKernel = launch;
  table.clEnqueueReadBuffer = download;
  table.clGetEventProfilingInfo = profiling_info;
  below = target, *own = &table, *count = std::min<cl_uint>(offered, sizeof table / sizeof(void*));
  std::atexit([] { std::fprintf(stderr, "the driver stamped %ld launches\n", stamped_launches); });
  return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
