// Finds the files that #include lines name.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compile/c_text.hpp"

namespace clbench {

/// The kernel files, by name. A header above their folder has a name such as "../shared.h".
using KernelFiles = std::map<std::string, std::string>;

/// The operand of an #include.
struct Include {
  std::string path;
  bool quoted = false;

  /// Nothing where a macro stands for the file.
  static std::optional<Include> parse(const std::string& operand);
  /// The names of the kernel files that it may mean in the kernel file `from`, the nearest first.
  [[nodiscard]] std::vector<std::string> kernel_files(const std::string& from) const;
};

/// Build options without their -I folders.
std::string without_folders(const std::string& options);

/// A kernel file, and every file that it includes in any branch of an #if. A file is looked for beside the
/// one that includes it, then among the kernel files, in the folders of -I and in the working folder.
class Includes {
 public:
  struct File {
    std::string name;  ///< a path where it is on disk
    bool on_disk = false;
    std::vector<SourceLine> lines = {};
    std::map<std::string, size_t> included = {};  ///< by operand, its place in `files`. Others were not found
  };

  Includes(const KernelFiles& kernels, const std::string& file, const std::string& options);

  /// The kernel file comes first.
  [[nodiscard]] const std::vector<File>& files() const { return files_; }

 private:
  [[nodiscard]] std::optional<File> find(const Include& include, const File& from) const;

  const KernelFiles& kernels_;
  std::vector<std::filesystem::path> folders_;
  std::vector<File> files_;
};

}  // namespace clbench
