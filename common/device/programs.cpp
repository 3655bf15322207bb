#include "device/programs.hpp"

#include <regex>
#include <sstream>

#include "device/compiled.hpp"
#include "device/tunables.hpp"
#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/host_code.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Macros that let a kernel fit itself to the device.
std::string device_defines(const Device& device) {
  return fmt::format(
      "-DDEVICE_CPU={:d} -DDEVICE_MAX_GROUP={} -DDEVICE_LOCAL_BYTES={} "
      "-DDEVICE_VECTOR_BYTES={} -DDEVICE_NVIDIA_SM={}",
      device.is_cpu(), device.max_group, device.local_memory, device.vector_bytes, device.nvidia_sm);
}

constexpr const char* kPrelude = R"(#if defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#elif defined(cl_amd_fp64)
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#endif
#if DEVICE_CPU && defined(__clang__) && __clang_major__ >= 11
#pragma clang diagnostic ignored "-Wpsabi"  // vectors wider than the CPU's registers are meant
#endif
)";

std::set<std::string> tile_macros(const std::string& text) {
  std::set<std::string> names;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::string directive;
    std::string name;
    std::istringstream(line) >> directive >> name;
    if (directive == "#define" && name.starts_with("TILE_") && name.find('(') == std::string::npos) {
      names.insert(name);
    }
  }
  return names;
}

// Only the compiler knows a macro's value after #if and -D, so a kernel of ours reports them.
std::string tile_reporter(const std::set<std::string>& names) {
  if (names.empty()) return "";
  std::string text = "kernel void clbench_tiles(global ulong* out) {\n";
  for (const std::string& name : names) {
    text += fmt::format("#ifdef {0}\n*out++ = {0};\n#else\n*out++ = 0;\n#endif\n", name);
  }
  return text + "}\n";
}

struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The words of the first #error in a build log, or else the whole of it.
std::string reason_in(const std::string& log) {
  static const std::regex directive(R"re((?:error: |\d: |#error )"([^"\n]+)")re");
  std::smatch match;
  return std::regex_search(log, match, directive) ? match.str(1) : log;
}

std::string build_log(const cl::BuildError& error) {
  const auto logs = error.getBuildLog();
  return logs.empty() ? "" : trim(logs.front().second);
}

}  // namespace

Kernel Program::kernel(const std::string& name, const Device& device) const {
  Kernel::Code code{.hash = hash, .options = trim(options + " " + to_string(params))};
  read_usage(usage, name, code);
  return {cl::Kernel(handle, name.c_str()), device, tiles, code};
}

Programs::Programs(const Device& device, const Queue& queue, const Sources& sources,
                   const BuildSettings& settings)
    : device_(device),
      queue_(queue),
      sources_(sources),
      context_(queue.handle.getInfo<CL_QUEUE_CONTEXT>()),
      settings_(settings),
      unused_params_(settings.params) {
  require_declared(settings.params, sources);
  if (!settings.dump_binaries.empty()) dump_.emplace(settings.dump_binaries, device).prepare_to_save();
  if (!settings.load_binaries.empty()) load_.emplace(settings.load_binaries, device).prepare_to_load();
  if (settings.options.empty() || load_) return;
  try {
    const host_code::DriverAtWork driver;
    cl::Program(context_, "kernel void nothing(void) {}").build({device.handle}, settings.options.c_str());
  } catch (const cl::BuildError& error) {
    throw UsageError(trim(fmt::format("--build-options: the compiler rejects '{}': {}\n{}", settings.options,
                                      error_name(error.err()), build_log(error))));
  }
  note_unused_defines(settings.options, sources);
}

const Program& Programs::get(const std::string& file, const std::string& defines, bool tuned) {
  tuned = tuned && !(settings_.options.empty() && settings_.params.empty());
  const auto [entry, is_new] = cache_.try_emplace({file, defines, tuned});
  Program& program = entry->second;
  if (is_new) {
    try {
      program = tuned ? build(file, trim(defines + " " + settings_.options), settings_.params)
                      : build(file, trim(defines), {});
    } catch (const CompileError& error) {
      // A log can run to hundreds of lines, and many rows may need the same file.
      const std::string whole = error.what();
      const std::string brief = whole.substr(0, whole.find('\n')) + ". An earlier failure shows the log";
      program.failure = std::make_exception_ptr(std::runtime_error(brief));
      if (logs_shown_.insert(whole).second) throw;
    } catch (...) {
      program.failure = std::current_exception();
    }
  }
  if (program.failure) std::rethrow_exception(program.failure);
  return program;
}

Kernel Programs::internal(const std::string& file, const std::string& name) {
  return get(file, "", false).kernel(name, device_);
}

Program Programs::build(const std::string& file, const std::string& options, const Params& params) {
  const host_code::DriverAtWork driver;
  const int64_t start = now_ns();
  const Sources::Unit unit = sources_.expand(file, params);
  for (const auto& [owner, values] : unit.params) unused_params_.erase(owner);
  const auto names = tile_macros(unit.text);
  const std::string text = kPrelude + unit.text + tile_reporter(names);
  const std::string all_options = trim(device_defines(device_) + " " + options);
  Program program;
  try {
    program.handle = compile(file, text, all_options);
  } catch (const CompileError& error) {
    if (unit.params.empty()) throw;
    // Where the file compiles without them, the parameters are at fault and the kernel is not.
    std::ignore = build(file, options, {});
    throw Unsupported(fmt::format("cannot run with {}: {}", to_string(unit.params), reason_in(error.what())));
  }
  program.tiles = read_tiles(program.handle, names);
  program.files = unit.files;
  program.params = unit.params;
  program.options = options;
  program.hash = code_hash(program.handle, device_, text, all_options);
  program.usage = usage_report(program.handle, device_, all_options);
  program.build_ns = now_ns() - start;
  return program;
}

cl::Program Programs::compile(const std::string& file, const std::string& text,
                              const std::string& options) const {
  const std::string recipe = options + "\n" + text;
  try {
    cl::Program program = load_ ? cl::Program(context_, {device_.handle}, {load_->load(file, recipe)})
                                : cl::Program(context_, text);
    program.build({device_.handle}, (options + usage_option(device_)).c_str());
    if (dump_) dump_->save(file, recipe, program.getInfo<CL_PROGRAM_BINARIES>().front());
    return program;
  } catch (const cl::Error& error) {
    if (load_) throw UsageError(fmt::format("--load-binaries: {}: {}", file, describe(error)));
    const auto* failed_build = dynamic_cast<const cl::BuildError*>(&error);
    if (failed_build == nullptr) throw;
    const std::string log = build_log(*failed_build);
    if (log.find("uses too much shared data") != std::string::npos) {  // NVIDIA finds this out first
      throw Unsupported(file + " needs more local memory than the device has");
    }
    throw CompileError(fmt::format("{} does not compile: {}\n{}", file, error_name(error.err()), log));
  }
}

Kernel::Tiles Programs::read_tiles(const cl::Program& program, const std::set<std::string>& names) const {
  if (names.empty()) return {};
  std::vector<cl_ulong> values(names.size());
  const size_t bytes = values.size() * sizeof(cl_ulong);
  const cl::Buffer out(context_, CL_MEM_WRITE_ONLY, bytes);
  cl::Kernel reporter(program, "clbench_tiles");
  reporter.setArg(0, out);
  queue_.handle.enqueueNDRangeKernel(reporter, cl::NullRange, 1, 1);
  queue_.handle.enqueueReadBuffer(out, CL_TRUE, 0, bytes, values.data());
  Kernel::Tiles tiles;
  auto value = values.begin();
  for (const std::string& name : names) {
    if (*value != 0) tiles[name] = *value;
    ++value;
  }
  return tiles;
}

}  // namespace clbench
