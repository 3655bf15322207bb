#include "compile/compiled.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "clbench/files.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

namespace fs = std::filesystem;

// The metadata at its end holds the parameters' names, which are no part of the code.
std::string ptx_of(const cl::Program& program) {
  const std::string ptx = binary_of(program);
  return without_layout(ptx.substr(0, ptx.find("\n.metadata_section")));
}

std::string owner_of(const Device& device) {
  return fmt::format("{}, driver {}", device.name, device.driver);
}

// Each NAME.bin is in the driver's own format, and NAME.bin.id beside it holds its checksum and its device,
// because drivers crash on a binary that is not theirs.
fs::path binary_path(const fs::path& folder, const Unit& unit) {
  std::string stem = fs::path(unit.files.front().name).replace_extension();
  std::ranges::replace(stem, '/', '-');
  return folder / fmt::format("{}-{}.bin", stem, hash_text(unit.options + "\n" + unit.text()));
}

std::string read_binary(const fs::path& path, const Device& device) {
  const auto refusal = [&](const std::string& why) {
    return UsageError(fmt::format("--load-binaries: {} {}", path.string(), why));
  };
  const std::string id_path = path.string() + ".id";
  if (!fs::exists(id_path)) throw refusal("has no .id file: --dump-binaries did not save it");
  std::string contents = read_file(path);
  const std::string id = read_text(id_path);
  const std::string checksum = hash_text(contents) + "\n";
  if (!id.starts_with(checksum)) throw refusal("is corrupt: its checksum differs");
  if (const std::string owner = trim(id.substr(checksum.size())); owner != owner_of(device)) {
    throw refusal(fmt::format("was compiled for {}, not for {}", owner, owner_of(device)));
  }
  return contents;
}

}  // namespace

std::string reporting_options(const Device& device) {
  return device.nvidia_sm != 0 ? "-cl-kernel-arg-info -cl-nv-verbose" : "-cl-kernel-arg-info";
}

cl::Program load_compiled(const fs::path& path, const std::string& options, const cl::Context& context,
                          const Device& device) {
  const std::string bytes = read_file(path);
  try {
    cl::Program program;
    if (path.extension() == ".spv") {  // this call is newer than the version that the harness asks for
      using Create = cl_program(cl_context, const void*, size_t, cl_int*);
      auto* create = reinterpret_cast<Create*>(dlsym(RTLD_DEFAULT, "clCreateProgramWithIL"));
      constexpr cl_device_info kLanguages = 0x105B;
      std::string languages;
      device.handle.getInfo(kLanguages, &languages);
      cl_int status = CL_INVALID_OPERATION;
      if (create != nullptr && languages.find("SPIR-V") != std::string::npos)
        program = cl::Program(create(context(), bytes.data(), bytes.size(), &status));
      if (status != CL_SUCCESS) throw cl::Error(status, "clCreateProgramWithIL");
    } else {
      program = cl::Program(context, {device.handle}, {{bytes.begin(), bytes.end()}});
    }
    program.build({device.handle}, options.c_str());
    return program;
  } catch (const cl::Error& error) {
    throw Unsupported(
        fmt::format("this device cannot load {}: {}", path.filename().string(), error_name(error.err())));
  }
}

std::string binary_of(const cl::Program& program) {
  const auto binary = program.getInfo<CL_PROGRAM_BINARIES>().front();
  return {binary.begin(), binary.end()};
}

// NVIDIA's binary is PTX, which the same code always gives. Others, such as PoCL's, hold the names of
// temporary files and take a further compilation to get, so there the source stands in.
std::string code_hash(const cl::Program& program, const Device& device, const Unit& unit) {
  if (device.nvidia_sm == 0 && !unit.is_whole()) return "";
  std::string code = device.nvidia_sm != 0 ? ptx_of(program) : without_layout(unit.text());
  if (code.find("__LINE__") != std::string::npos) code = unit.text();
  std::string options = unit.options;
  take_folders(options);  // the headers are in the code, so where they lay does not matter
  return hash_text(fmt::format("{}\n{}\n{}", device.driver, options, code));
}

// The compiler's own built-ins are inline PTX too, so the mark that it puts on that would tell nothing.
std::string vendor_instruction(const cl::Program& program, const Device& device) {
  if (device.nvidia_sm == 0) return "";
  const std::string ptx = binary_of(program);
  for (const char* name : {"wgmma", "wmma", "mma.sync", "ldmatrix", "cp.async", "redux.sync", "shfl.sync"}) {
    for (const char before : {'\t', ' '}) {
      if (ptx.find(fmt::format("{}{}.", before, name)) != std::string::npos) return name;
    }
  }
  return "";
}

bool was_compiled(const cl::Program& program, const Device& device) {
  return device.nvidia_sm != 0 && build_log(program, device).find(" registers") != std::string::npos;
}

std::string usage_report(const cl::Program& program, const Device& device, const std::string& options) {
  if (device.nvidia_sm == 0) return "";
  std::string log = build_log(program, device);
  // Macros that lead to the same PTX share an answer in the driver's cache, and so must share a log.
  const std::string flags = Pattern(R"(\s+-[DI]\s*\S+)").replace(" " + options, "");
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
  const auto number = [&](const char* expression) -> std::optional<size_t> {
    const auto found = Pattern(expression).first_in(part);
    return found ? std::optional(std::stoul(found->at(1))) : std::nullopt;
  };
  code.registers = number(R"(Used (\d+) registers)");
  code.spill_bytes = number(R"((\d+) bytes spill stores)");
}

void prepare_binaries(const BuildSettings& settings, const Device& device) {
  std::error_code error;
  if (const std::string& folder = settings.dump_binaries; !folder.empty()) {
    fs::create_directories(folder, error);
    if (error)
      throw UsageError(fmt::format("--dump-binaries: cannot create {}: {}", folder, error.message()));
    require_writable(folder + "/program.bin");
  }
  if (settings.load_binaries.empty()) return;
  size_t count = 0;
  for (const auto& entry : fs::directory_iterator(settings.load_binaries, error)) {
    if (entry.path().extension() == ".bin" && !read_binary(entry.path(), device).empty()) ++count;
  }
  if (count != 0) return;
  throw UsageError(fmt::format("--load-binaries: {}: {}", settings.load_binaries,
                               error ? error.message() : "it holds no binaries"));
}

void save_binary(const std::string& folder, const Unit& unit, const cl::Program& program,
                 const Device& device) {
  const std::string contents = binary_of(program);
  const std::string path = binary_path(folder, unit);
  write_file(path, contents);
  write_file(path + ".id", fmt::format("{}\n{}\n", hash_text(contents), owner_of(device)));
}

cl::Program load_binary(const std::string& folder, const Unit& unit, const cl::Context& context,
                        const Device& device) {
  const std::string& file = unit.files.front().name;
  const auto path = binary_path(folder, unit);
  if (!unit.is_whole()) {
    note(fmt::format(
        "--load-binaries: a macro or an option names a header of {}, so an edit to it is not seen", file));
  }
  if (!fs::exists(path)) {
    throw UsageError(
        fmt::format("--load-binaries: {} has no binary of {} with this source and these "
                    "options; save one with --dump-binaries and the same flags",
                    folder, file));
  }
  const std::string contents = read_binary(path, device);
  try {
    cl::Program program(context, {device.handle}, {{contents.begin(), contents.end()}});
    program.build({device.handle}, unit.options.c_str());
    return program;
  } catch (const cl::Error& error) {
    throw UsageError(fmt::format("--load-binaries: {}: {}", file, message_of(error)));
  }
}

}  // namespace clbench
