#include "compile/programs.hpp"

#include <cstring>

#include <fmt/ranges.h>

#include "compile/compiled.hpp"
#include "compile/ptx_patch.hpp"
#include "compile/signature.hpp"
#include "compile/tunables.hpp"
#include "support/clock.hpp"
#include "support/errors.hpp"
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

cl::Program compile_with_tiles(Unit unit, const cl::Context& context, const Device& device) {
  const std::set<std::string> names = tile_macros(unit);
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
  Kernel::Code code{.hash = hash, .options = trim(options + " " + to_string(params))};
  read_usage(usage, name, code);
  const cl::Kernel made(handle, name.c_str());
  return {made, device, tiles, code, std::make_shared<detail::Signature>(made, parameters_of(made, aliases))};
}

Programs::Programs(const Device& device, const Queue& queue, const Sources& sources,
                   const BuildSettings& settings)
    : device_(device),
      queue_(queue),
      sources_(sources),
      context_(queue.handle.getInfo<CL_QUEUE_CONTEXT>()),
      settings_(settings),
      unused_params_(settings.params) {
  if (const auto fault = find_undeclared(settings.params, sources)) throw UsageError("--param: " + *fault);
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

void Programs::use(const Params& params) {
  settings_.params = params;
  tuned_programs_.clear();
  host_tunables_.clear();
}

std::optional<long long> Programs::value_of(Tunable tunable) {
  const auto own = settings_.params.find(tunable.file);
  tunable.given = own != settings_.params.end() && own->second.contains(tunable.name);
  if (tunable.given) {
    tunable.value = own->second.at(tunable.name);
    reached_.insert(to_string({*own}));
    unused_params_.erase(tunable.file);
  }
  if (!tunable.choices.empty()) host_tunables_.push_back(tunable);
  return tunable.value;
}

const Program& Programs::get(const std::string& file, const std::string& defines, bool tuned) {
  const std::string options = trim(defines + " " + (tuned ? settings_.options : ""));
  const Params params = tuned ? settings_.params : Params();
  const auto [entry, is_new] = cache_.try_emplace({file, options, params});
  Program& program = entry->second;
  if (is_new) {
    program.file = file;
    program.options = options;
    try {
      build(program, params);
    } catch (...) {
      program.failure = std::current_exception();
    }
  }
  for (const auto& own : program.params) reached_.insert(to_string({own}));
  if (tuned && !settings_.options.empty()) reached_.insert("--build-options");
  if (tuned) tuned_programs_.insert(&program);
  if (program.failure) std::rethrow_exception(program.failure);
  return program;
}

Kernel Programs::internal(const std::string& file, const std::string& name) {
  return get(file, "", false).kernel(name, device_);
}

bool Programs::driver_cache_is_empty() {
  return was_compiled(get("harness/delay.cl", "", false).handle, device_);
}

Unit Programs::unit(const std::string& file, const std::string& options, const Params& params) const {
  const std::string defines = sources_.cases().kernels.contains(file) ? "" : device_defines(device_);
  const std::string own = fmt::format("{} {} {}", reporting_options(device_), defines, options);
  return sources_.unit(file, trim(own), params);
}

void Programs::build(Program& program, const Params& params) {
  const host_code::DriverAtWork driver;
  const int64_t start = now_ns();
  const Unit whole = unit(program.file, program.options, params);
  program.files = whole.kernel_files();
  program.params = whole.params;
  for (const auto& [owner, values] : whole.params) unused_params_.erase(owner);
  try {
    program.handle = runnable(compile_or_load(whole), device_, whole.options);
  } catch (const CompileError& error) {
    if (whole.params.empty()) throw;
    // Where the file compiles without them, the parameters are at fault and the kernel is not.
    std::ignore = compile_or_load(unit(program.file, program.options, {}));
    throw Unsupported(
        fmt::format("cannot run with {}: {}", to_string(whole.params), reason_in(error.what())));
  }
  program.aliases = aliases_in(whole);
  program.hash = code_hash(program.handle, device_, whole);
  program.usage = usage_report(program.handle, device_, whole.options);

  const auto names =
      sources_.cases().kernels.contains(program.file) ? std::set<std::string>() : tile_macros(whole);
  auto name = names.begin();
  for (const cl_long value : run_reporter(program.handle, names.size())) {
    if (value != 0) program.tiles[*name] = value;
    ++name;
  }
  program.build_ns = now_ns() - start;
}

cl::Program Programs::compile_or_load(const Unit& unit) const {
  const std::string& file = unit.files.front().name;
  if (is_compiled(file))
    return load_compiled(sources_.cases().folder / file, unit.options, context_, device_);
  if (load_) return load_->load(unit, context_);
  cl::Program program = sources_.cases().kernels.contains(file) ? unit.compile(context_, device_)
                                                                : compile_with_tiles(unit, context_, device_);
  if (dump_) dump_->save(unit, program);
  return program;
}

std::vector<cl_long> Programs::report(const Unit& unit, size_t count) const {
  const host_code::DriverAtWork driver;
  return run_reporter(unit.compile(context_, device_), count);
}

std::vector<cl_long> Programs::run_reporter(const cl::Program& program, size_t count) const {
  std::vector<cl_long> values(count);
  if (count == 0) return values;
  const cl::Buffer out(context_, CL_MEM_WRITE_ONLY, count * sizeof(cl_long));
  cl::Kernel reporter(program, "clbench_report");
  reporter.setArg(0, out);
  queue_.handle.enqueueNDRangeKernel(reporter, cl::NullRange, 1, 1);
  queue_.handle.enqueueReadBuffer(out, CL_TRUE, 0, count * sizeof(cl_long), values.data());
  return values;
}

}  // namespace clbench
