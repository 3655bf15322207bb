// NVIDIA's OpenCL compiler always targets sm_90 on Hopper, so it refuses the instructions of sm_90a, such as
// wgmma. The driver does accept them in a binary, which is PTX text. A kernel therefore hides each one in a
// comment, asm("//sm_90a wgmma…"), and its fixture builds it with -DPATCH_PTX. The compiled text is then
// changed and built again.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "compile/compiled.hpp"
#include "support/pattern.hpp"

namespace clbench {
namespace {

constexpr std::string_view kCover = "//sm_90a ";
constexpr std::pair kLeastPtxVersion = {8, 5};  // older assemblers misread the strides of a tensor map

[[noreturn]] void refuse_patch(const std::string& why) {
  throw PatchRefused("the PTX cannot be patched: " + why);
}

// A hidden directive describes its kernel, and so moves from the body to just ahead of the opening brace.
void uncover(std::string& ptx, size_t at) {
  ptx.erase(at, kCover.size());
  const size_t brace = ptx[at] == '.' ? ptx.rfind("\n{", at) : std::string::npos;
  if (brace == std::string::npos) return;
  const std::string directive = ptx.substr(at, ptx.find('\n', at) - at);
  ptx.erase(at, directive.size()).insert(brace, "\n" + directive);
}

}  // namespace

std::string patch_ptx(const std::string& ptx) {
  const auto header = Pattern(R"(\.version (\d+)\.(\d+)\s+\.target sm_90a?\b)").first_in(ptx);
  if (!header) refuse_patch("the driver's binary is not PTX for sm_90");
  const Groups& found = *header;
  const size_t start = ptx.find(found[0]);
  std::string body = ptx.substr(start + found[0].size());
  size_t at = body.find(kCover);
  if (at == std::string::npos) refuse_patch("the compiler kept no hidden instruction");
  for (; at != std::string::npos; at = body.find(kCover, at)) uncover(body, at);
  const std::pair version = std::max(kLeastPtxVersion, {std::stoi(found[1]), std::stoi(found[2])});
  return fmt::format("{}.version {}.{}\n.target sm_90a{}", ptx.substr(0, start), version.first,
                     version.second, body);
}

cl::Program runnable(const cl::Program& built, const Device& device, const std::string& options) {
  if (options.find("-DPATCH_PTX") == std::string::npos) return built;
  const std::string ptx = patch_ptx(binary_of(built));
  cl::Program program;
  try {
    program = cl::Program(built.getInfo<CL_PROGRAM_CONTEXT>(), {device.handle}, {{ptx.begin(), ptx.end()}});
    program.build({device.handle}, options.c_str());
  } catch (const cl::BuildError&) {
    refuse_patch("the driver rejects it: " + build_log(program, device));
  } catch (const cl::Error& error) {
    refuse_patch("the driver rejects it: " + error_name(error.err()));
  }
  return program;
}

}  // namespace clbench
