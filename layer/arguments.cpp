#include "arguments.hpp"

#include <cstring>
#include <unordered_map>

#include "capture.hpp"
#include "process.hpp"

namespace clbench::layer {
namespace {

// An entry stays until its address is used again. They need the lock.
struct Given {
  std::unordered_map<cl_kernel, Arguments> kernels;
  std::unordered_map<void*, Sampler> samplers;
};

Given& given() {
  static auto* const all = new Given;
  return *all;
}

cl_sampler sampler_made(cl_sampler handle) {
  if (handle == nullptr || !is_capturing()) return handle;
  const auto query = driver().clGetSamplerInfo;
  const Sampler sampler{info<cl_addressing_mode>(query, handle, CL_SAMPLER_ADDRESSING_MODE),
                        info<cl_filter_mode>(query, handle, CL_SAMPLER_FILTER_MODE),
                        info<cl_bool>(query, handle, CL_SAMPLER_NORMALIZED_COORDS)};
  const Locked lock;
  given().samplers[handle] = sampler;
  return handle;
}

// A binary need not say what its parameters are, so a handle is known by its value.
void value_set(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  Argument argument{size};
  void* handle = nullptr;
  if (value != nullptr) argument.bytes.assign(static_cast<const char*>(value), size);
  if (argument.bytes.size() == sizeof handle) std::memcpy(&handle, value, sizeof handle);
  const Locked process;
  if (process->memory.has_object(static_cast<cl_mem>(handle))) {
    argument.memory = static_cast<cl_mem>(handle);
  } else if (const auto found = given().samplers.find(handle); found != given().samplers.end()) {
    argument.sampler = found->second;
  }
  given().kernels[kernel].by_index[index] = std::move(argument);
}

}  // namespace

void start_arguments(cl_kernel kernel, cl_kernel original) {
  const Locked lock;
  given().kernels[kernel] = given().kernels[original];
}

cl_int pointer_set(cl_kernel kernel, cl_uint index, const void* pointer, cl_int status) {
  if (status != CL_SUCCESS || !is_capturing()) return status;
  const Locked lock;
  given().kernels[kernel].by_index[index] = {.size = sizeof pointer, .is_address = pointer != nullptr};
  return status;
}

Arguments arguments_of(cl_kernel kernel) {
  const Locked lock;
  return given().kernels[kernel];
}

}  // namespace clbench::layer

using namespace clbench::layer;

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void* arg_value) {
  const cl_int status = noted(__func__, driver().clSetKernelArg(kernel, arg_index, arg_size, arg_value));
  if (status == CL_SUCCESS && is_capturing()) value_set(kernel, arg_index, arg_size, arg_value);
  return status;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void* arg_value) {
  return pointer_set(kernel, arg_index, arg_value,
                     driver().clSetKernelArgSVMPointer(kernel, arg_index, arg_value));
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name, size_t param_value_size,
                           const void* param_value) {
  constexpr cl_kernel_exec_info kUsmPointers = 0x4203;  // Intel's, which older headers lack
  const cl_int status = driver().clSetKernelExecInfo(kernel, param_name, param_value_size, param_value);
  const bool names_pointers = param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS || param_name == kUsmPointers;
  if (status == CL_SUCCESS && names_pointers && is_capturing()) {
    const Locked lock;
    given().kernels[kernel].reaches_further = param_value_size > 0;
  }
  return status;
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords, cl_addressing_mode addressing_mode,
                           cl_filter_mode filter_mode, cl_int* errcode_ret) {
  return sampler_made(
      driver().clCreateSampler(context, normalized_coords, addressing_mode, filter_mode, errcode_ret));
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties* sampler_properties,
                                         cl_int* errcode_ret) {
  return sampler_made(driver().clCreateSamplerWithProperties(context, sampler_properties, errcode_ret));
}
