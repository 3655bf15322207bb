// The OpenCL functions below the layer: the loader's, or the next layer's.
#pragma once

#include <CL/cl_layer.h>

#include <string>

// The functions that the layer stands in for.
// clang-format off
#define CLBENCH_HOOKS(X) \
  X(clCreateCommandQueue) X(clCreateCommandQueueWithProperties) X(clGetCommandQueueInfo) \
  X(clRetainCommandQueue) X(clReleaseCommandQueue) X(clSetCommandQueueProperty) X(clFinish) \
  X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) X(clSetEventCallback) \
  X(clCreateUserEvent) X(clSetUserEventStatus) \
  X(clGetExtensionFunctionAddress) X(clGetExtensionFunctionAddressForPlatform) \
  X(clCreateBuffer) X(clCreateBufferWithProperties) X(clCreateSubBuffer) X(clCreateImage) \
  X(clCreateImageWithProperties) X(clCreateImage2D) X(clCreateImage3D) X(clRetainMemObject) \
  X(clReleaseMemObject) X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMFree) \
  X(clCreateKernel) X(clCreateKernelsInProgram) X(clCloneKernel) X(clSetKernelArg) \
  X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) X(clCreateSampler) X(clCreateSamplerWithProperties) \
  X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clCreateProgramWithIL) \
  X(clCreateProgramWithBuiltInKernels) X(clBuildProgram) X(clCompileProgram) X(clLinkProgram) \
  X(clEnqueueNDRangeKernel) X(clEnqueueTask) X(clEnqueueNativeKernel) \
  X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer) \
  X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect) \
  X(clEnqueueReadImage) X(clEnqueueWriteImage) X(clEnqueueCopyImage) X(clEnqueueFillImage) \
  X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) \
  X(clEnqueueMapBuffer) X(clEnqueueMapImage) X(clEnqueueUnmapMemObject) X(clEnqueueMigrateMemObjects) \
  X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) X(clEnqueueSVMMap) X(clEnqueueSVMUnmap) \
  X(clEnqueueSVMMigrateMem)
// The others that it calls.
#define CLBENCH_CALLS(X) \
  X(clGetPlatformInfo) X(clGetDeviceInfo) X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) \
  X(clGetProgramInfo) X(clGetImageInfo) X(clRetainEvent) X(clReleaseEvent) X(clGetDeviceIDs) \
  X(clGetMemObjectInfo) X(clEnqueueMarkerWithWaitList) X(clGetKernelArgInfo) X(clGetSamplerInfo)
// clang-format on

namespace clbench::layer {

/// Null in a process that has loaded no loader.
const cl_icd_dispatch* find_driver();

/// For the hooks, which only a process with a loader can reach.
inline const cl_icd_dispatch& driver() { return *find_driver(); }

/// Takes the first `entries` functions of the table that the loader gives a layer.
void set_driver(const cl_icd_dispatch& table, size_t entries);

/// The C library's dlsym(), which the layer's own hides.
using Lookup = void* (*)(void*, const char*) noexcept;
Lookup system_dlsym();

/// The answer of a clGet...Info function; zero or empty where there is none.
template <class T, class Query, class... Arguments>
T info(Query query, Arguments... arguments) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
  return query(arguments..., sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T{};
}

template <class Query, class... Arguments>
std::string text_info(Query query, Arguments... arguments) {
  size_t size = 0;
  if (query(arguments..., 0, nullptr, &size) != CL_SUCCESS || size == 0) return "";
  std::string text(size, '\0');
  if (query(arguments..., size, text.data(), nullptr) != CL_SUCCESS) return "";
  text.resize(std::char_traits<char>::length(text.c_str()));
  return text;
}

}  // namespace clbench::layer
