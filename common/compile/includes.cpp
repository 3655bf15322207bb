// Finds the files that #include lines name.
#include <algorithm>
#include <optional>

#include "clbench/files.hpp"
#include "compile/unit.hpp"
#include "support/pattern.hpp"

namespace clbench {
namespace {

namespace fs = std::filesystem;

const Pattern& folder_option() {
  static const Pattern option(R"re((?:^|\s+)-I\s*(?:"([^"]*)"|(\S+)))re");
  return option;
}

std::optional<SourceFile> file_on_disk(const fs::path& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return std::nullopt;
  const fs::path folder = fs::proximate(fs::absolute(path).parent_path());
  return SourceFile{(folder / path.filename()).lexically_normal(), true};
}

std::optional<SourceFile> find_included(const std::string& operand, const SourceFile& from,
                                        const std::string& options, const KernelLookup& kernels) {
  const auto kernel_file = [&](const fs::path& name) -> std::optional<SourceFile> {
    if (name.is_absolute() || kernels(name.lexically_normal()) == nullptr) return std::nullopt;
    return SourceFile{name.lexically_normal()};
  };
  const bool quoted = operand.starts_with('"');
  const fs::path path = operand.substr(1, operand.find(quoted ? '"' : '>', 1) - 1);
  const fs::path beside = fs::path(from.name).parent_path() / path;
  if (quoted) {
    if (auto found = from.on_disk ? file_on_disk(beside) : kernel_file(beside)) return found;
  }
  if (auto found = kernel_file(path)) return found;
  for (const Groups& folder : folder_option().all_in(options)) {
    if (auto found = file_on_disk((folder[1] + folder[2]) / path)) return found;
  }
  return file_on_disk(path);
}

}  // namespace

std::vector<SourceFile> scan_includes(const std::string& file, const std::string& options,
                                      const KernelLookup& kernels) {
  std::vector<SourceFile> files = {{file}};
  for (size_t place = 0; place < files.size(); ++place) {
    SourceFile from = files[place];  // a copy, since the list grows
    from.lines = lines_of(from.on_disk ? read_text(from.name, kMostTextBytes) : *kernels(from.name));
    for (const SourceLine& line : from.lines) {
      if (line.directive != "include" || is_macro_include(line)) continue;
      const auto found = find_included(line.operand, from, options, kernels);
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

bool is_macro_include(const SourceLine& line) {
  return line.directive == "include" && line.operand.find_first_of("\"<") != 0;
}

std::string without_folders(const std::string& options) { return folder_option().replace(options, ""); }

std::string with_folders_from(const fs::path& start, const std::string& options) {
  std::string moved = without_folders(options);
  for (const Groups& found : folder_option().all_in(options)) {
    const std::string folder = (start / (found[1] + found[2])).lexically_normal();
    moved += folder.find(' ') == std::string::npos ? " -I" + folder : " -I\"" + folder + '"';
  }
  return moved;
}

}  // namespace clbench
