#include "device/programs.hpp"

#include <sstream>

#include "support/clock.hpp"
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

std::string build_log(const cl::BuildError& error) {
  const auto logs = error.getBuildLog();
  return logs.empty() ? "" : trim(logs.front().second);
}

}  // namespace

Programs::Programs(const Device& device, const Queue& queue, const Sources& sources, const Options& options)
    : device_(device),
      queue_(queue),
      sources_(sources),
      context_(queue.handle.getInfo<CL_QUEUE_CONTEXT>()),
      user_options_(options.build_options) {
  if (!options.dump_binaries.empty()) dump_.emplace(options.dump_binaries, device).prepare_to_save();
  if (!options.load_binaries.empty()) load_.emplace(options.load_binaries, device).prepare_to_load();
  if (user_options_.empty() || load_) return;
  try {
    cl::Program(context_, "kernel void nothing(void) {}").build(user_options_.c_str());
  } catch (const cl::BuildError& error) {
    throw UsageError(trim(fmt::format("--build-options: the compiler rejects '{}': {}\n{}", user_options_,
                                      error_name(error.err()), build_log(error))));
  }
}

const Program& Programs::get(const std::string& file, const std::string& defines) {
  return cached(file, trim(fmt::format("{} {} {}", device_defines(device_), defines, user_options_)));
}

Kernel Programs::internal(const std::string& file, const std::string& name) {
  return {cl::Kernel(cached(file, "").handle, name.c_str()), device_, {}};
}

const Program& Programs::cached(const std::string& file, const std::string& options) {
  const auto [entry, is_new] = cache_.try_emplace({file, options});
  Program& program = entry->second;
  if (is_new) {
    try {
      program = build(file, options);
    } catch (...) {
      program.failure = std::current_exception();
    }
  }
  if (program.failure) std::rethrow_exception(program.failure);
  return program;
}

Program Programs::build(const std::string& file, const std::string& options) const {
  const int64_t start = now_ns();
  const Sources::Unit unit = sources_.expand(file);
  const auto names = tile_macros(unit.text);
  Program program;
  program.handle = compile(file, kPrelude + unit.text + tile_reporter(names), options);
  program.tiles = read_tiles(program.handle, names);
  program.files = unit.files;
  program.build_ns = now_ns() - start;
  return program;
}

cl::Program Programs::compile(const std::string& file, const std::string& text,
                              const std::string& options) const {
  const std::string recipe = options + "\n" + text;
  try {
    cl::Program program = load_ ? cl::Program(context_, {device_.handle}, {load_->load(file, recipe)})
                                : cl::Program(context_, text);
    program.build(options.c_str());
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
    throw std::runtime_error(fmt::format("{} does not compile: {}\n{}", file, error_name(error.err()), log));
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
