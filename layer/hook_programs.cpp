// Programs. Their code is hashed as it passes: asking a driver for a binary can make it compile.
#include "code.hpp"
#include "profiler.hpp"

namespace clbench::layer {
namespace {

// `hash` runs only once the driver has accepted the arguments.
template <class Hash>
cl_program created(cl_program program, Hash hash) {
  if (program != nullptr) Profiler::instance().set_program(program, {hash(), 0, ""});
  return program;
}

std::string_view as_text(const void* bytes, size_t size) { return {static_cast<const char*>(bytes), size}; }

uint64_t with_programs(uint64_t hash, cl_uint count, const cl_program* programs) {
  for (cl_uint i = 0; hash != 0 && programs != nullptr && i < count; ++i) {
    const uint64_t code = Profiler::instance().program(programs[i]).code;
    hash = code == 0 ? 0 : hash_bytes(as_text(&code, sizeof code), hash);
  }
  return hash;
}

// Comes before the build, whose callback may already launch a kernel.
void describe_build(cl_program handle, const char* given, cl_uint header_count, const cl_program* headers) {
  if (handle == nullptr) return;
  const std::string options = given == nullptr ? "" : given;
  const uint64_t from_bytes = Profiler::instance().program(handle).code;
  const std::string source = text_info(driver().clGetProgramInfo, handle, CL_PROGRAM_SOURCE);
  const uint64_t code =
      source.empty() ? from_bytes : with_programs(hash_source(source, options), header_count, headers);
  Profiler::instance().set_program(handle, {code, hash_bytes(options), options});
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
  describe_build(program, options, 0, nullptr);
  return driver().clBuildProgram(program, num_devices, device_list, options, pfn_notify, user_data);
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list,
                        const char* options, cl_uint num_input_headers, const cl_program* input_headers,
                        const char** header_include_names, void (*pfn_notify)(cl_program, void*),
                        void* user_data) {
  describe_build(program, options, num_input_headers, input_headers);
  return driver().clCompileProgram(program, num_devices, device_list, options, num_input_headers,
                                   input_headers, header_include_names, pfn_notify, user_data);
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id* device_list,
                         const char* options, cl_uint num_input_programs, const cl_program* input_programs,
                         void (*pfn_notify)(cl_program, void*), void* user_data, cl_int* errcode_ret) {
  cl_program linked = driver().clLinkProgram(context, num_devices, device_list, options, num_input_programs,
                                             input_programs, pfn_notify, user_data, errcode_ret);
  if (linked == nullptr) return nullptr;
  std::string all = options == nullptr ? "" : options;
  for (cl_uint i = 0; i < num_input_programs; ++i)
    all += (all.empty() ? "" : " ") + Profiler::instance().program(input_programs[i]).options;
  Profiler::instance().set_program(
      linked, {with_programs(kEmptyHash, num_input_programs, input_programs), hash_bytes(all), all});
  return linked;
}
