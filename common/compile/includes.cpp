// Finds the files that #include lines name.
#include <algorithm>
#include <optional>

#include "clbench/files.hpp"
#include "compile/unit.hpp"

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

}  // namespace clbench
