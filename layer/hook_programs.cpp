// Programs and kernels. Their code is hashed as it passes: asking a driver for a binary can make it compile.
#include "arguments.hpp"
#include "capture.hpp"
#include "code.hpp"
#include "process.hpp"

namespace clbench::layer {
namespace {

// `hash` runs only once the driver has accepted the arguments.
template <class Hash>
cl_program created(cl_program program, Hash hash) {
  if (program == nullptr) return nullptr;
  const uint64_t code = hash();
  Locked()->programs.set(program, {code, 0, ""});
  return program;
}

std::string_view as_text(const void* bytes, size_t size) { return {static_cast<const char*>(bytes), size}; }

uint64_t with_programs(uint64_t hash, cl_uint count, const cl_program* programs) {
  for (cl_uint i = 0; hash != 0 && programs != nullptr && i < count; ++i) {
    const uint64_t code = Locked()->programs.get(programs[i])->code;
    hash = code == 0 ? 0 : hash_bytes(as_text(&code, sizeof code), hash);
  }
  return hash;
}

// Comes before the build, whose callback may already launch a kernel. Returns options to use in place of
// those given, if any: a capture needs the types of the kernels' parameters.
std::string describe_build(cl_program handle, const char* given, cl_uint header_count,
                           const cl_program* headers) {
  if (handle == nullptr) return "";
  const std::string options = given == nullptr ? "" : given;
  const uint64_t from_bytes = Locked()->programs.get(handle)->code;
  const std::string source = text_info(driver().clGetProgramInfo, handle, CL_PROGRAM_SOURCE);
  Sources sources = read_sources(source, options);
  const uint64_t code =
      source.empty() ? from_bytes : with_programs(hash_sources(sources), header_count, headers);
  const bool keeps = is_capturing() && !source.empty();
  Locked()->programs.set(handle,
                         {code, hash_bytes(options), options, keeps ? std::move(sources) : Sources()});
  return keeps ? options + " -cl-kernel-arg-info" : "";
}

template <class Build>
auto timed_build(Build build) {
  const uint64_t began_ns = now_ns();
  const auto result = build();
  const uint64_t taken_ns = now_ns() - began_ns;
  const Locked process;
  ++process->figures().builds;
  process->figures().build_ns += taken_ns;
  process->unplaced_build_ns += taken_ns;
  return result;
}

cl_kernel kernel_made(cl_kernel kernel, cl_kernel original = nullptr) {
  if (kernel == nullptr) return nullptr;
  if (is_capturing()) start_arguments(kernel, original);
  std::string name = text_info(driver().clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  auto* const program = info<cl_program>(driver().clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
  Locked()->programs.set_kernel(kernel, std::move(name), program);
  return kernel;
}

}  // namespace
}  // namespace clbench::layer

using namespace clbench::layer;

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* errcode_ret) {
  return created(driver().clCreateProgramWithSource(context, count, strings, lengths, errcode_ret), [&] {
    uint64_t hash = kEmptyHash;
    for (cl_uint i = 0; i < count; ++i)
      hash = hash_bytes(lengths == nullptr || lengths[i] == 0 ? strings[i] : as_text(strings[i], lengths[i]),
                        hash);
    return hash;
  });
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices, const cl_device_id* device_list,
                                     const size_t* lengths, const unsigned char** binaries,
                                     cl_int* binary_status, cl_int* errcode_ret) {
  return created(driver().clCreateProgramWithBinary(context, num_devices, device_list, lengths, binaries,
                                                    binary_status, errcode_ret),
                 [&] { return hash_bytes(as_text(binaries[0], lengths[0])); });
}

cl_program clCreateProgramWithIL(cl_context context, const void* il, size_t length, cl_int* errcode_ret) {
  return created(driver().clCreateProgramWithIL(context, il, length, errcode_ret),
                 [&] { return hash_bytes(as_text(il, length)); });
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id* device_list, const char* kernel_names,
                                             cl_int* errcode_ret) {
  return created(driver().clCreateProgramWithBuiltInKernels(context, num_devices, device_list, kernel_names,
                                                            errcode_ret),
                 [] { return uint64_t{0}; });
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list,
                      const char* options, void (*pfn_notify)(cl_program, void*), void* user_data) {
  const std::string ours = describe_build(program, options, 0, nullptr);
  if (!ours.empty()) options = ours.c_str();
  return noted(__func__, timed_build([&] {
                 return driver().clBuildProgram(program, num_devices, device_list, options, pfn_notify,
                                                user_data);
               }));
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list,
                        const char* options, cl_uint num_input_headers, const cl_program* input_headers,
                        const char** header_include_names, void (*pfn_notify)(cl_program, void*),
                        void* user_data) {
  const std::string ours = describe_build(program, options, num_input_headers, input_headers);
  if (!ours.empty()) options = ours.c_str();
  return noted(__func__, timed_build([&] {
                 return driver().clCompileProgram(program, num_devices, device_list, options,
                                                  num_input_headers, input_headers, header_include_names,
                                                  pfn_notify, user_data);
               }));
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id* device_list,
                         const char* options, cl_uint num_input_programs, const cl_program* input_programs,
                         void (*pfn_notify)(cl_program, void*), void* user_data, cl_int* errcode_ret) {
  cl_program linked = noted(__func__, errcode_ret, [&](cl_int* status) {
    return timed_build([&] {
      return driver().clLinkProgram(context, num_devices, device_list, options, num_input_programs,
                                    input_programs, pfn_notify, user_data, status);
    });
  });
  if (linked == nullptr) return nullptr;
  std::string all = options == nullptr ? "" : options;
  for (cl_uint i = 0; i < num_input_programs; ++i)
    all += (all.empty() ? "" : " ") + Locked()->programs.get(input_programs[i])->options;
  const uint64_t code = with_programs(kEmptyHash, num_input_programs, input_programs);
  Locked()->programs.set(linked, {code, hash_bytes(all), all});
  return linked;
}

// A refusal is not counted, since this is how PyOpenCL asks whether a kernel exists.
cl_kernel clCreateKernel(cl_program program, const char* kernel_name, cl_int* errcode_ret) {
  return kernel_made(driver().clCreateKernel(program, kernel_name, errcode_ret));
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int* errcode_ret) {
  return kernel_made(driver().clCloneKernel(source_kernel, errcode_ret), source_kernel);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel* kernels,
                                cl_uint* num_kernels_ret) {
  cl_uint own = 0;
  cl_uint* made = num_kernels_ret == nullptr ? &own : num_kernels_ret;
  const cl_int status =
      noted(__func__, driver().clCreateKernelsInProgram(program, num_kernels, kernels, made));
  for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < *made; ++i) kernel_made(kernels[i]);
  return status;
}
