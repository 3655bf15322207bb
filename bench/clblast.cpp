#include "clblast.hpp"

#include <algorithm>
#include <climits>
#include <map>

namespace bench {
namespace {

const clbench::Version kClblastVersion("clblast", fmt::format("{}.{}.{}", CLBLAST_VERSION_MAJOR,
                                                              CLBLAST_VERSION_MINOR, CLBLAST_VERSION_PATCH));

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

void require_small_indexes(std::initializer_list<size_t> element_counts) {
  if (std::max(element_counts) > INT_MAX)
    throw clbench::Unsupported("CLBlast cannot index 2^31 elements or more");
}

KernelParameters parameters_in_force(const clbench::Device& device, const std::string& kernel) {
  KernelParameters values;
  require_success(clblast::RetrieveParameters(device.handle(), kernel, clblast::Precision::kDouble, values),
                  "RetrieveParameters");
  return values;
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
