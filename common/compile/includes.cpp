#include "compile/includes.hpp"

#include <algorithm>
#include <regex>

#include "clbench/files.hpp"

namespace clbench {
namespace {

const std::regex& folder_option() {
  static const std::regex option(R"re((?:^|\s+)-I\s*(?:"([^"]*)"|(\S+)))re");
  return option;
}

}  // namespace

std::optional<Include> Include::parse(const std::string& operand) {
  const bool quoted = operand.starts_with('"');
  const size_t end = operand.find(quoted ? '"' : '>', 1);
  if ((!quoted && !operand.starts_with('<')) || end == std::string::npos) return std::nullopt;
  return Include{operand.substr(1, end - 1), quoted};
}

std::vector<std::string> Include::kernel_files(const std::string& from) const {
  std::vector<std::string> names;
  if (path.starts_with('/')) return names;
  if (quoted) names.push_back((std::filesystem::path(from).parent_path() / path).lexically_normal());
  names.push_back(std::filesystem::path(path).lexically_normal());
  return names;
}

std::string without_folders(const std::string& options) {
  return std::regex_replace(options, folder_option(), "");
}

Includes::Includes(const KernelFiles& kernels, const std::string& file, const std::string& options)
    : kernels_(kernels), files_{{.name = file, .lines = lines_of(kernels.at(file))}} {
  for (std::sregex_iterator match(options.begin(), options.end(), folder_option()), end; match != end;
       ++match) {
    folders_.emplace_back(match->str(1) + match->str(2));
  }
  folders_.emplace_back(".");  // drivers look there too

  for (size_t from = 0; from < files_.size(); ++from) {
    for (size_t number = 0; number < files_[from].lines.size(); ++number) {
      if (files_[from].lines[number].directive != "include") continue;
      const std::string operand = files_[from].lines[number].operand;
      const auto include = Include::parse(operand);
      auto found = include ? find(*include, files_[from]) : std::nullopt;
      if (!found) continue;
      const auto known = std::ranges::find_if(files_, [&](const File& other) {
        return other.name == found->name && other.on_disk == found->on_disk;
      });
      files_[from].included[operand] = known - files_.begin();
      if (known != files_.end()) continue;
      found->lines =
          lines_of(found->on_disk ? read_text(found->name, kMostTextBytes) : kernels.at(found->name));
      files_.push_back(std::move(*found));
    }
  }
}

std::optional<Includes::File> Includes::find(const Include& include, const File& from) const {
  namespace fs = std::filesystem;
  const auto on_disk = [&](const fs::path& folder) -> std::optional<File> {
    std::error_code absent;
    const fs::path path = fs::absolute(folder / include.path, absent);
    if (!fs::is_regular_file(path, absent)) return std::nullopt;
    return File{(fs::proximate(path.parent_path()) / path.filename()).lexically_normal(), true};
  };
  if (from.on_disk && include.quoted) {
    if (auto beside = on_disk(fs::path(from.name).parent_path())) return beside;
  }
  for (const std::string& name : include.kernel_files(from.on_disk ? "" : from.name)) {
    if (kernels_.contains(name)) return File{name};
  }
  for (const fs::path& folder : folders_) {
    if (auto found = on_disk(folder)) return found;
  }
  return std::nullopt;
}

}  // namespace clbench
