#include "compile/compiled.hpp"

#include <filesystem>
#include <regex>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "clbench/files.hpp"
#include "compile/includes.hpp"
#include "support/folders.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

namespace fs = std::filesystem;

std::string ptx_of(const cl::Program& program) {
  const auto binary = program.getInfo<CL_PROGRAM_BINARIES>().front();
  return without_layout({binary.begin(), binary.end()});
}

}  // namespace

std::string usage_option(const Device& device) { return device.nvidia_sm != 0 ? " -cl-nv-verbose" : ""; }

// NVIDIA's binary is PTX, which the same code always gives. Others, such as PoCL's, hold the names of
// temporary files and take a further compilation to get, so there the source stands in.
std::string code_hash(const cl::Program& program, const Device& device, const std::string& source, bool whole,
                      const std::string& options) {
  std::string code;
  if (device.nvidia_sm != 0) {
    code = ptx_of(program);
  } else if (whole) {
    code = without_layout(source);
    if (code.find("__LINE__") != std::string::npos) code = source;
  }
  if (code.empty() || options.find("-include") != std::string::npos) return "";
  // The headers are in the code, so where they lay does not matter.
  return hash_text(fmt::format("{}\n{}\n{}", device.driver, without_folders(options), code));
}

bool was_compiled(const cl::Program& program, const Device& device) {
  return program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle).find(" registers") != std::string::npos;
}

std::string usage_report(const cl::Program& program, const Device& device, const std::string& options) {
  if (usage_option(device).empty()) return "";
  std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle);
  // Macros that lead to the same PTX share an answer in the driver's cache, and so must share a log.
  const std::string flags = std::regex_replace(" " + options, std::regex(R"(\s+-[DI]\s*\S+)"), "");
  const fs::path kept = cache_folder() / "clbench" /
                        (hash_text(device.name + device.driver + flags + ptx_of(program)) + ".log");
  try {
    if (!was_compiled(program, device)) return read_file(kept);
    std::error_code read_only;
    fs::create_directories(kept.parent_path(), read_only);
    write_file(kept, log);
  } catch (const UsageError&) {  // the row then lacks two figures
  }
  return log;
}

void read_usage(const std::string& report, const std::string& name, Kernel::Code& code) {
  const size_t start = report.find("entry function '" + name + "'");
  if (start == std::string::npos) return;
  const std::string part = report.substr(start, report.find("entry function", start + 1) - start);
  std::smatch match;
  if (std::regex_search(part, match, std::regex(R"(Used (\d+) registers)"))) {
    code.registers = std::stoul(match[1]);
  }
  if (std::regex_search(part, match, std::regex(R"((\d+) bytes spill stores)"))) {
    code.spill_bytes = std::stoul(match[1]);
  }
}

}  // namespace clbench
