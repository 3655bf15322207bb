#include "compile/programs.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/ranges.h>

#include "compile/compiled.hpp"
#include "support/clock.hpp"
#include "support/host_code.hpp"
#include "support/pattern.hpp"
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

std::set<std::string> tile_macros(const Unit& unit) {
  static const Pattern definition(R"(^((?:TILE|HOST)_\w*) )");
  std::set<std::string> names;
  for (const SourceFile& file : unit.files) {
    for (const SourceLine& line : file.lines) {
      if (line.directive != "define") continue;
      if (const auto found = definition.first_in(line.operand)) names.insert(found->at(1));
    }
  }
  return names;
}

// Only the compiler knows a macro's value after #if and -D, so a kernel of ours reports them. A build log
// points out one that is no number: by the file name on most drivers, and by quoting the line on NVIDIA's.
std::string tile_reporter(const std::set<std::string>& names, const std::set<std::string>& not_numbers) {
  if (names.empty()) return "";
  std::string text = "kernel void clbench_report(global long* out) {\n";
  for (const std::string& name : names) {
    text += fmt::format(
        "#line 1 \"{0}.tile\"\n#ifdef {0}\n*out++ = {1};  // {0}.tile\n#else\n*out++ = 0;\n#endif\n", name,
        not_numbers.contains(name) ? "0" : name);
  }
  return text + "}\n";
}

cl::Program compile_with_tiles(Unit unit, const std::set<std::string>& names, const cl::Context& context,
                               const Device& device) {
  for (std::set<std::string> not_numbers;;) {
    unit.ending = tile_reporter(names, not_numbers);
    try {
      return unit.compile(context, device);
    } catch (const CompileError& error) {
      const auto culprit = std::ranges::find_if(names, [&](const std::string& name) {
        return !not_numbers.contains(name) && std::strstr(error.what(), (name + ".tile").c_str()) != nullptr;
      });
      if (culprit == names.end()) throw;
      not_numbers.insert(*culprit);
    }
  }
}

// The words of the first #error in a build log, or else the whole of it.
std::string reason_in(const std::string& log) {
  const auto directive = Pattern(R"re((?:error: |\d: |#error )"([^"\n]+)")re").first_in(log);
  return directive ? directive->at(1) : log;
}

}  // namespace

Kernel Program::kernel(const std::string& name, const Device& device) const {
  Kernel::Code code{.hash = hash, .options = trim(options + " " + to_string(unit.params))};
  read_usage(usage, name, code);
  const cl::Kernel made(handle, name.c_str());
  return {made, device, tiles, code, std::make_shared<detail::Signature>(made, aliases)};
}

Programs::Programs(const Device& device, const Queue& queue, const BuildSettings& settings)
    : device(device), queue(queue), settings(settings) {
  if (const auto fault = find_undeclared(settings.params, sources)) throw UsageError("--param: " + *fault);
  prepare_binaries(settings, device);
  if (settings.options.empty() || !settings.load_binaries.empty()) return;
  const cl::Program nothing(context, "kernel void nothing(void) {}");
  try {
    const host_code::DriverAtWork driver;
    nothing.build({device.handle}, settings.options.c_str());
  } catch (const cl::BuildError& error) {
    throw UsageError(trim(fmt::format("--build-options: the compiler rejects '{}': {}\n{}", settings.options,
                                      error_name(error.err()), build_log(nothing, device))));
  }
  note_unused_defines(settings.options, sources);
}

void Programs::use(const Params& params) {
  params_ = params;
  adjustable_programs_.clear();
  host_tunables_.clear();
}

std::optional<long long> Programs::value_of(Tunable tunable) {
  tunable.take_from(params_);
  if (tunable.given) note_reached(tunable.file);
  if (!tunable.choices.empty()) host_tunables_.push_back(tunable);
  return tunable.value;
}

const Program& Programs::get(const std::string& file, const std::string& defines, bool adjustable) {
  const std::string options = trim(defines + " " + (adjustable ? settings.options : ""));
  const Params params = adjustable ? params_ : Params();
  const auto [entry, is_new] = cache_.try_emplace({file, options, params});
  Program& program = entry->second;
  if (is_new) {
    program.options = options;
    try {
      const std::string own = reporting_options(device) + " " +
                              (settings.cases.kernels.contains(file) ? "" : device_defines(device));
      program.unit = sources.unit(file, trim(own + " " + options), params);
      build(program);
      has_missed_cache_ |= was_compiled(program.handle, device);
    } catch (...) {
      program.failure = std::current_exception();
    }
  }
  for (const auto& [owner, values] : program.unit.params) note_reached(owner);
  if (adjustable && !settings.options.empty()) reached_.insert("--build-options");
  if (adjustable) adjustable_programs_.insert(&program);
  if (program.failure) std::rethrow_exception(program.failure);
  return program;
}

Kernel Programs::internal(const std::string& file, const std::string& name) {
  return get(file, "", false).kernel(name, device);
}

void Programs::note_reached(const std::string& file) {
  reached_.insert(to_string({{file, params_.at(file)}}));
  unused_.erase(file);
}

void Programs::build(Program& program) const {
  const host_code::DriverAtWork driver;
  const int64_t start = now_ns();
  const Unit& unit = program.unit;
  const bool of_case_file = settings.cases.kernels.contains(unit.files.front().name);
  const auto tiles = of_case_file ? std::set<std::string>() : tile_macros(unit);
  try {
    program.handle = runnable(compile_or_load(unit, tiles), device, unit.options);
  } catch (const CompileError& error) {
    if (unit.params.empty()) throw;
    // Where the file compiles without them, the parameters are at fault and the kernel is not.
    std::ignore = compile_or_load({unit.files, unit.options}, tiles);
    throw Unsupported(fmt::format("cannot run with {}: {}", to_string(unit.params), reason_in(error.what())));
  }
  program.aliases = detail::aliases_in(unit);
  program.hash = code_hash(program.handle, device, unit);
  program.vendor_instruction = vendor_instruction(program.handle, device);
  program.usage = usage_report(program.handle, device, unit.options);

  auto name = tiles.begin();
  for (const cl_long value : run_reporter(program.handle, tiles.size())) {
    if (value != 0) program.tiles[*name] = value;
    ++name;
  }
  program.build_ns = now_ns() - start;
}

cl::Program Programs::compile_or_load(const Unit& unit, const std::set<std::string>& tiles) const {
  const std::string& file = unit.files.front().name;
  if (is_compiled(file)) return load_compiled(settings.cases.folder / file, unit.options, context, device);
  if (!settings.load_binaries.empty()) return load_binary(settings.load_binaries, unit, context, device);
  cl::Program program = compile_with_tiles(unit, tiles, context, device);
  if (!settings.dump_binaries.empty()) save_binary(settings.dump_binaries, unit, program, device);
  return program;
}

std::vector<cl_long> Programs::run_reporter(const cl::Program& program, size_t count) const {
  std::vector<cl_long> values(count);
  if (count == 0) return values;
  const host_code::DriverAtWork driver;
  const cl::Buffer out(context, CL_MEM_WRITE_ONLY, count * sizeof(cl_long));
  cl::Kernel reporter(program, "clbench_report");
  reporter.setArg(0, out);
  queue.handle.enqueueNDRangeKernel(reporter, cl::NullRange, 1, 1);
  queue.handle.enqueueReadBuffer(out, CL_TRUE, 0, count * sizeof(cl_long), values.data());
  return values;
}

}  // namespace clbench
