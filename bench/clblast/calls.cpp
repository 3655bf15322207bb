#include "clblast/calls.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <map>

#include <clbench/host_code.hpp>

namespace bench {
namespace {

const std::string kRelease =
    fmt::format("{}.{}.{}", CLBLAST_VERSION_MAJOR, CLBLAST_VERSION_MINOR, CLBLAST_VERSION_PATCH);
const clbench::Version kClblastVersion("clblast", kRelease);

}  // namespace

void require_success(clblast::StatusCode status, const char* routine) {
  using enum clblast::StatusCode;
  if (status == kSuccess) return;
  if (status == kInvalidLocalMemUsage)
    throw clbench::Unsupported("CLBlast needs more local memory than the device has");
  if (status == kInvalidLocalThreadsTotal || status == kInvalidLocalThreadsDim) {
    throw clbench::Unsupported("CLBlast needs larger work-groups than the device allows");
  }
  const int code = static_cast<int>(status);
  const bool from_opencl = code > -1000;
  throw std::runtime_error(
      fmt::format("CLBlast's {} failed: {}", routine,
                  from_opencl ? clbench::error_name(code) : fmt::format("status {}", code)));
}

void require_fp16(const clbench::Device& device) {
  if (!device.fp16) throw clbench::Unsupported("CLBlast needs fp16 arithmetic (cl_khr_fp16)");
}

void require_small_indexes(std::initializer_list<size_t> element_counts) {
  if (std::max(element_counts) > INT_MAX)
    throw clbench::Unsupported("CLBlast cannot index 2^31 elements or more");
}

KernelParameters parameters_in_force(const clbench::Device& device, const std::string& kernel,
                                     clblast::Precision precision) {
  KernelParameters values;
  require_success(clblast::RetrieveParameters(device.handle(), kernel, precision, values),
                  "RetrieveParameters");
  return values;
}

std::string clblast_state(const clbench::Device& device, clblast::Precision precision,
                          std::initializer_list<const char*> kernels) {
  static const std::string code = clbench::library_hash(reinterpret_cast<const void*>(&clblast::ClearCache));
  const char* options = std::getenv("CLBLAST_BUILD_OPTIONS");
  ClblastParameters parameters;
  for (const char* kernel : kernels) parameters[kernel] = parameters_in_force(device, kernel, precision);
  return fmt::format("CLBlast {} {} {} {} {}", kRelease, code, device.driver,
                     options == nullptr ? "" : options, describe_parameters(parameters));
}

std::string describe_parameters(const ClblastParameters& parameters) {
  std::string text;
  for (const auto& [kernel, values] : parameters) {
    text += (text.empty() ? "" : "; ") + kernel + ":";
    for (const auto& [name, value] : std::map(values.begin(), values.end()))
      text += fmt::format(" {}={}", name, value);
  }
  return text;
}

}  // namespace bench
