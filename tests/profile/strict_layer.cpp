// A layer that stands for a loader of 2026 and a driver that submits work lazily. It starts the layer in
// INNER_LAYER with clInitLayerWithProperties, and ends it with clDeinitLayer unless NO_DEINIT is set. At exit
// it prints how often it was asked for the status of an unfinished command, and how many failed ones are
// still held. The first FAILURES launches never get stamps, as if they had failed. It also offers a few
// functions of extensions, and with COUNT_STAMPS it prints how often it was asked for a stamp.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <set>
#include <string_view>

namespace {

cl_icd_dispatch driver;
cl_icd_dispatch below;
void* inner;
long early_questions = 0;
long stamp_questions = 0;
auto& failed = *new std::set<cl_event>;

cl_int event_info(cl_event event, cl_event_info name, size_t size, void* value, size_t* needed) {
  const cl_int status = driver.clGetEventInfo(event, name, size, value, needed);
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && *static_cast<cl_int*>(value) > CL_COMPLETE)
    ++early_questions;
  return status;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* size, const size_t* group, cl_uint count, const cl_event* waits,
              cl_event* event) {
  static long failures = std::getenv("FAILURES") == nullptr ? 0 : std::atol(std::getenv("FAILURES"));
  const cl_int status =
      driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, size, group, count, waits, event);
  if (failures-- > 0) failed.insert(*event);
  return status;
}

cl_int profiling_info(cl_event event, cl_profiling_info name, size_t size, void* value, size_t* needed) {
  ++stamp_questions;
  if (failed.contains(event)) return CL_PROFILING_INFO_NOT_AVAILABLE;
  return driver.clGetEventProfilingInfo(event, name, size, value, needed);
}

cl_int release(cl_event event) {
  failed.erase(event);  // drivers reuse addresses
  return driver.clReleaseEvent(event);
}

void* allocate(cl_context context, cl_device_id /*device*/, const void* /*properties*/, size_t size) {
  return driver.clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0);
}

cl_int deallocate(cl_context context, void* start) {
  driver.clSVMFree(context, start);
  return CL_SUCCESS;
}

cl_int sum(int a, int b, int c, int d, int e, int f, int g, int h, int i) {
  return a + b + c + d + e + f + g + h + i;
}

void* address_of(cl_platform_id /*platform*/, const char* function) {
  const std::string_view name = function;
  if (name == "clDeviceMemAllocINTEL") return reinterpret_cast<void*>(allocate);
  if (name == "clMemFreeINTEL") return reinterpret_cast<void*>(deallocate);
  if (name == "clEnqueueMemcpyINTEL") return reinterpret_cast<void*>(driver.clEnqueueSVMMemcpy);
  if (name == "clEnqueueSumACME") return reinterpret_cast<void*>(sum);
  return reinterpret_cast<void*>(driver.clCreateCommandQueueWithProperties);
}

__attribute__((destructor)) void end() {
  if (inner == nullptr) return;
  std::fprintf(stderr, "asked early %ld times, and still holds %zu failed\n", early_questions, failed.size());
  if (std::getenv("COUNT_STAMPS") != nullptr) std::fprintf(stderr, "%ld\n", stamp_questions);
  if (std::getenv("NO_DEINIT") == nullptr) reinterpret_cast<cl_int (*)()>(dlsym(inner, "clDeinitLayer"))();
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetLayerInfo(cl_layer_info /*name*/, size_t /*size*/, void* value, size_t* /*needed*/) {
  *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint offered, const cl_icd_dispatch* target, cl_uint* count,
                   const cl_icd_dispatch** own) {
  below = driver = *target;
  below.clGetEventInfo = event_info;
  below.clEnqueueNDRangeKernel = launch;
  below.clGetEventProfilingInfo = profiling_info;
  below.clReleaseEvent = release;
  below.clGetExtensionFunctionAddressForPlatform = address_of;
  inner = dlopen(std::getenv("INNER_LAYER"), RTLD_NOW);
  using Start =
      cl_int (*)(cl_uint, const cl_icd_dispatch*, cl_uint*, const cl_icd_dispatch**, const cl_properties*);
  return reinterpret_cast<Start>(dlsym(inner, "clInitLayerWithProperties"))(offered, &below, count, own,
                                                                            nullptr);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
