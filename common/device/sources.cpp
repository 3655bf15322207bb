#include "device/sources.hpp"

#include <filesystem>
#include <sstream>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "clbench/files.hpp"
#include "device/embedded.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// The file that a line includes, or nothing.
std::string included_by(const std::string& line) {
  const size_t open = line.find('"');
  const size_t close = line.find('"', open + 1);
  if (!trim(line).starts_with("#include") || close == std::string::npos) return "";
  return line.substr(open + 1, close - open - 1);
}

}  // namespace

Sources::Sources(const std::string& kernel_dir) {
  namespace fs = std::filesystem;
  for (const auto& [file, source] : embedded().kernels) files_[file] = decode(std::string(source));
  if (kernel_dir.empty()) return;

  std::error_code error;
  std::set<std::string> found;
  for (const auto& entry :
       fs::recursive_directory_iterator(kernel_dir, fs::directory_options::skip_permission_denied, error)) {
    if (entry.path().extension() == ".cl") found.insert(entry.path().lexically_relative(kernel_dir).string());
  }
  if (error) throw UsageError(fmt::format("--kernel-dir: cannot read {}: {}", kernel_dir, error.message()));

  std::set<std::string> used;
  for (const std::string& file : found) {
    if (files_.contains(file)) used.insert(file);
    files_[file] = read_text(fs::path(kernel_dir) / file);
  }
  if (used.empty()) {
    throw UsageError(fmt::format("--kernel-dir: no file in {} replaces a kernel; their names are like {}",
                                 kernel_dir, embedded().kernels.rbegin()->first));
  }
  for (const std::string& file : std::set(used)) used.merge(expand(file).files);
  for (const std::string& file : found) {
    if (!used.contains(file)) note(fmt::format("--kernel-dir: {} replaces no kernel and is not used", file));
  }
}

Sources::Unit Sources::expand(const std::string& file, const Params& params) const {
  if (!files_.contains(file)) throw std::runtime_error("no kernel file " + file + " is embedded");
  Unit unit;
  append(file, params, unit);
  for (const auto& [owner, values] : unit.params) {
    for (const auto& [name, value] : values) unit.text.insert(0, fmt::format("#undef {}\n", name));
  }
  return unit;
}

// #line keeps the file names and line numbers of a build log true.
void Sources::append(const std::string& file, const Params& params, Unit& unit) const {
  if (!unit.files.insert(file).second) return;
  if (const auto own = params.find(file); own != params.end()) {
    unit.params.insert(*own);
    for (const auto& [name, value] : own->second) {
      unit.text += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, value);
    }
  }
  unit.text += fmt::format("#line 1 \"{}\"\n", file);
  std::istringstream lines(files_.at(file));
  size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (const std::string other = included_by(line); files_.contains(other)) {
      append(other, params, unit);
      unit.text += fmt::format("#line {} \"{}\"\n", number + 1, file);
    } else {
      unit.text += line + "\n";
    }
  }
}

}  // namespace clbench
