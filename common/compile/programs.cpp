#include "compile/programs.hpp"

#include <regex>

#include <fmt/ranges.h>

#include "compile/compiled.hpp"
#include "compile/declarations.hpp"
#include "compile/ptx_patch.hpp"
#include "compile/tunables.hpp"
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
  for (const SourceLine& line : lines_of(text)) {
    const size_t end = line.operand.find_first_of(" (");
    if (line.directive == "define" && line.operand.starts_with("TILE_") && end != std::string::npos &&
        line.operand[end] == ' ') {
      names.insert(line.operand.substr(0, end));
    }
  }
  return names;
}

// Only the compiler knows a macro's value after #if and -D, so a kernel of ours reports them. Each has a file
// name of its own, by which a build log points out one that is no number.
std::string tile_reporter(const std::set<std::string>& names, const std::set<std::string>& not_numbers) {
  if (names.empty()) return "";
  std::string text = "kernel void clbench_tiles(global ulong* out) {\n";
  for (const std::string& name : names) {
    text += fmt::format("#line 1 \"{0}.tile\"\n#ifdef {0}\n*out++ = {1};\n#else\n*out++ = 0;\n#endif\n", name,
                        not_numbers.contains(name) ? "0" : name);
  }
  return text + "}\n";
}

// The words of the first #error in a build log, or else the whole of it.
std::string reason_in(const std::string& log) {
  static const std::regex directive(R"re((?:error: |\d: |#error )"([^"\n]+)")re");
  std::smatch match;
  return std::regex_search(log, match, directive) ? match.str(1) : log;
}

// Some versions of OpenCL-CLHPP put an empty log in the exception.
std::string build_log(const cl::Program& program, const Device& device) {
  return trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle));
}

}  // namespace

Kernel Program::kernel(const std::string& name, const Device& device) const {
  Kernel::Code code{.hash = hash, .options = trim(options + " " + to_string(params))};
  read_usage(usage, name, code);
  return {cl::Kernel(launched, name.c_str()), device, tiles, code, declarations};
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
  const cl::Program nothing(context_, "kernel void nothing(void) {}");
  try {
    const host_code::DriverAtWork driver;
    nothing.build({device.handle}, settings.options.c_str());
  } catch (const cl::BuildError& error) {
    throw UsageError(trim(fmt::format("--build-options: the compiler rejects '{}': {}\n{}", settings.options,
                                      error_name(error.err()), build_log(nothing, device))));
  }
  note_unused_defines(settings.options, sources);
}

const Program& Programs::get(const std::string& file, const std::string& defines, bool tuned) {
  tuned = tuned && !(settings_.options.empty() && settings_.params.empty());
  const auto [entry, is_new] =
      cache_.try_emplace({file, defines, tuned, tuned ? settings_.params : Params()});
  Program& program = entry->second;
  if (is_new) {
    try {
      if (tuned)
        program.params =
            sources_.expand(file, settings_.params, trim(defines + " " + settings_.options)).params;
      program = tuned ? build(file, trim(defines + " " + settings_.options), settings_.params)
                      : build(file, trim(defines), {});
    } catch (...) {
      program.failure = std::current_exception();
    }
  }
  for (const auto& own : program.params) reached_.insert(to_string({own}));
  if (tuned && !settings_.options.empty()) reached_.insert("--build-options");
  if (program.failure) std::rethrow_exception(program.failure);
  return program;
}

Kernel Programs::internal(const std::string& file, const std::string& name) {
  return get(file, "", false).kernel(name, device_);
}

bool Programs::driver_cache_is_empty() {
  return !usage_option(device_).empty() && was_compiled(get("harness/delay.cl", "", false).handle, device_);
}

Program Programs::build(const std::string& file, const std::string& options, const Params& params) {
  const host_code::DriverAtWork driver;
  const int64_t start = now_ns();
  const Sources::Unit unit = sources_.expand(file, params, options);
  for (const auto& [owner, values] : unit.params) unused_params_.erase(owner);
  const auto names = tile_macros(unit.text);
  const std::string text = kPrelude + unit.text + tile_reporter(names, {});
  const std::string all_options = trim(device_defines(device_) + " " + options);
  Program program;
  if (unit.has_macro_include && load_) {
    note(fmt::format(
        "--load-binaries: a macro names a file that {} includes, so an edit to that one is not seen", file));
  }
  try {
    std::string accepted = text;
    program.handle = compile_mending(file, params, all_options, accepted);
    program.declarations =
        std::make_shared<detail::Declarations>(context_, device_.handle, accepted, all_options);
  } catch (const CompileError& error) {
    if (unit.params.empty()) throw;
    // Where the file compiles without them, the parameters are at fault and the kernel is not.
    std::ignore = build(file, options, {});
    throw Unsupported(fmt::format("cannot run with {}: {}", to_string(unit.params), reason_in(error.what())));
  }
  program.launched = runnable(program.handle, device_, all_options + usage_option(device_));
  program.tiles = read_tiles(program.launched, names);
  program.files = unit.files;
  program.params = unit.params;
  program.options = options;
  program.hash = code_hash(program.launched, device_, text, !unit.has_macro_include, all_options);
  program.usage = usage_report(program.launched, device_, all_options);
  program.build_ns = now_ns() - start;
  return program;
}

cl::Program Programs::compile_mending(const std::string& file, const Params& params,
                                      const std::string& options, std::string& text) const {
  const std::string recipe = options + "\n" + text;
  std::set<std::string> not_numbers;
  std::set<std::string> dropped;
  while (true) {
    try {
      cl::Program program = compile(file, text, options, recipe);
      if (!dropped.empty()) {
        note(fmt::format("{} compiles only with {} included once, and so it is. #pragma once would say that",
                         file, fmt::join(dropped, ", ")));
      }
      return program;
    } catch (const CompileError& error) {
      const std::string_view log = error.what();
      const auto says = [&](const std::string& words) { return log.find(words) != std::string::npos; };
      const Sources::Unit unit = sources_.expand(file, params, options);
      const auto names = tile_macros(unit.text);
      if (dropped.empty() && !unit.repeated.empty() && (says("redefinition") || says("within itself"))) {
        dropped = unit.repeated;
      } else {
        const auto culprit = std::ranges::find_if(names, [&](const std::string& name) {
          return !not_numbers.contains(name) && says(name + ".tile");
        });
        if (culprit == names.end()) throw;
        not_numbers.insert(*culprit);
      }
      text = kPrelude +
             (dropped.empty() ? unit : sources_.expand(file, params, options, Repeats::dropped)).text +
             tile_reporter(names, not_numbers);
    }
  }
}

cl::Program Programs::compile(const std::string& file, const std::string& text, const std::string& options,
                              const std::string& recipe) const {
  cl::Program program;
  try {
    program = load_ ? cl::Program(context_, {device_.handle}, {load_->load(file, recipe)})
                    : cl::Program(context_, text);
    program.build({device_.handle}, (options + usage_option(device_)).c_str());
    if (dump_) dump_->save(file, recipe, program.getInfo<CL_PROGRAM_BINARIES>().front());
    return program;
  } catch (const cl::Error& error) {
    if (load_) throw UsageError(fmt::format("--load-binaries: {}: {}", file, describe(error)));
    if (dynamic_cast<const cl::BuildError*>(&error) == nullptr) throw;
    const std::string log = build_log(program, device_);
    if (log.find("uses too much shared data") != std::string::npos) {  // NVIDIA finds this out first
      throw TooLarge(file + " needs more local memory than the device has");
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
