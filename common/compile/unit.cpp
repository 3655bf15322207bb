// The driver's preprocessor does the including. It gets each file as one in memory, and each #include names
// that copy. A folder behind -I would not do, because PoCL looks in the working folder first.
#include "compile/unit.hpp"

#include <algorithm>
#include <iomanip>
#include <optional>
#include <random>
#include <sstream>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "clbench/files.hpp"
#include "compile/tunables.hpp"
#include "support/host_code.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

namespace fs = std::filesystem;

std::optional<SourceFile> file_on_disk(const fs::path& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return std::nullopt;
  const fs::path folder = fs::proximate(fs::absolute(path).parent_path());
  return SourceFile{(folder / path.filename()).lexically_normal(), true};
}

std::optional<SourceFile> find_included(const SourceLine& line, const SourceFile& from,
                                        const std::vector<std::string>& folders,
                                        const KernelLookup& kernels) {
  const auto kernel_file = [&](const fs::path& name) -> std::optional<SourceFile> {
    if (name.is_absolute() || kernels(name.lexically_normal()) == nullptr) return std::nullopt;
    return SourceFile{name.lexically_normal()};
  };
  const fs::path path = line.included();
  const fs::path beside = fs::path(from.name).parent_path() / path;
  if (line.operand.starts_with('"')) {
    if (auto found = from.on_disk ? file_on_disk(beside) : kernel_file(beside)) return found;
  }
  if (auto found = kernel_file(path)) return found;
  for (const std::string& folder : folders) {
    if (auto found = file_on_disk(folder / path)) return found;
  }
  return file_on_disk(path);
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

// Gives the operand that stands for the file at a place in the unit.
using Naming = std::function<std::string(size_t place)>;

std::string redirected(const SourceLine& line, const SourceFile& file, const Naming& name_of) {
  if (line.directive.empty()) return line.raw;
  std::string text = line.plain;
  for (const auto& [operand, place] : file.included) {
    if (line.directive == "include" && line.operand == operand) text = "#include " + name_of(place);
    const std::string question = "__has_include(" + operand + ")";
    if (const size_t at = text.find(question); at != std::string::npos)
      text.replace(at, question.size(), "1");
  }
  return text == line.plain ? line.raw : text + std::string(std::ranges::count(line.raw, '\n'), '\n');
}

// The #line keeps the file names and line numbers of a build log true.
std::string preamble_of(const SourceFile& file, const Params& params) {
  std::ostringstream text;
  if (!file.on_disk && params.contains(file.name)) {
    for (const auto& [macro, value] : params.at(file.name)) {
      text << fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", macro, spelling_of(file, macro, value));
    }
  }
  text << "#line 1 " << std::quoted(file.name) << '\n';
  return text.str();
}

std::string source_of(const SourceFile& file, const Params& params, const Naming& name_of) {
  std::string text = preamble_of(file, params);
  for (const SourceLine& line : file.lines) text += redirected(line, file, name_of);
  return text;
}

// NVIDIA's log pays no heed to #line.
std::string with_true_places(std::string log, const Unit& unit, const std::deque<MemoryFile>& copies) {
  for (size_t place = 0; place < copies.size(); ++place) {
    const SourceFile& file = unit.files[place];
    const auto ahead = std::ranges::count(preamble_of(file, unit.params), '\n');
    for (const Groups& found : Pattern((copies[place].path() + R"(:(\d+))").c_str()).all_in(log)) {
      log.replace(log.find(found[0]), found[0].size(),
                  fmt::format("{}:{}", file.name, std::stol(found[1]) - ahead));
    }
  }
  return log;
}

}  // namespace

std::vector<SourceFile> scan_includes(const std::string& file, std::string options,
                                      const KernelLookup& kernels) {
  const std::vector<std::string> folders = take_folders(options);
  std::vector<SourceFile> files = {{file}};
  for (size_t place = 0; place < files.size(); ++place) {
    SourceFile from = files[place];  // a copy, since the list grows
    from.lines = lines_of(from.on_disk ? read_text(from.name, kMostTextBytes) : *kernels(from.name));
    for (const SourceLine& line : from.lines) {
      if (line.included().empty()) continue;
      const auto found = find_included(line, from, folders, kernels);
      if (!found) continue;
      const auto known = std::ranges::find_if(files, [&](const SourceFile& other) {
        return other.name == found->name && other.on_disk == found->on_disk;
      });
      from.included[line.operand] = known - files.begin();
      if (known == files.end()) files.push_back(*found);
    }
    files[place] = std::move(from);
  }
  return files;
}

std::string with_folders_from(const fs::path& start, std::string options) {
  for (const std::string& given : take_folders(options)) {
    const std::string folder = (start / given).lexically_normal();
    options += folder.find(' ') == std::string::npos ? " -I" + folder : " -I\"" + folder + '"';
  }
  return options;
}

std::set<std::string> Unit::kernel_files() const {
  std::set<std::string> names;
  for (const SourceFile& file : files) {
    if (!file.on_disk) names.insert(file.name);
  }
  return names;
}

bool Unit::is_whole() const {
  const auto hides_one = [](const SourceFile& file) {
    return std::ranges::any_of(file.lines, [](const SourceLine& line) {
      return line.directive == "include" && line.included().empty();
    });
  };
  return std::ranges::none_of(files, hides_one) && options.find("-include") == std::string::npos;
}

std::string Unit::text() const {
  std::string all;
  for (const SourceFile& file : files) {
    all += source_of(file, params, [](size_t place) { return std::to_string(place); }) + "#end\n";
  }
  return all;
}

std::string Unit::source(const std::deque<MemoryFile>& copies) const {
  const Naming name_of = [&](size_t place) { return '"' + copies[place].path() + '"'; };
  for (size_t place = 0; place < files.size(); ++place) {
    copies[place].write(source_of(files[place], params, name_of));
  }

  // A driver's cache may go by this source alone, so it must change whenever a header may have.
  const std::string version = is_whole() ? hash_text(text()) : std::to_string(std::random_device()());
  std::string source = fmt::format("#define CLBENCH_SOURCE_{}\n{}", version, kPrelude);
  for (const auto& [owner, values] : params) {
    for (const auto& [macro, value] : values) source += fmt::format("#undef {}\n", macro);
  }
  return source + fmt::format("{}#include {}\n{}", preamble_of(files.front(), {}), name_of(0), ending);
}

cl::Program Unit::compile(const cl::Context& context, const Device& device) const {
  const std::deque<MemoryFile> copies(files.size());
  cl::Program program(context, source(copies));
  try {
    const host_code::DriverAtWork driver;
    program.build({device.handle}, options.c_str());
  } catch (const cl::BuildError& error) {
    const std::string& file = files.front().name;
    const std::string log = with_true_places(build_log(program, device), *this, copies);
    if (log.find("uses too much shared data") != std::string::npos) {  // NVIDIA finds this out first
      throw TooLarge(file + " needs more local memory than the device has");
    }
    throw CompileError(fmt::format("{} does not compile: {}\n{}", file, error_name(error.err()), log));
  }
  return program;
}

std::string build_log(const cl::Program& program, const Device& device) {
  return trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle));
}

}  // namespace clbench
