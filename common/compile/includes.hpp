// Finds the files that #include lines name.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "compile/c_text.hpp"

namespace clbench {

/// A kernel file, or a header that was found on disk.
struct SourceFile {
  std::string name;  ///< a path where it is on disk
  bool on_disk = false;
  std::vector<SourceLine> lines = {};
  std::map<std::string, size_t> included = {};  ///< by operand, its place in the list. Others were not found
};

/// The source of the kernel file with this name, or null. A header above their folder is "../shared.h".
using KernelLookup = std::function<const std::string*(const std::string& name)>;

/// A kernel file, and then every file that it includes in any branch of an #if. A file is looked for beside
/// the one that includes it, then among the kernel files, in the folders of -I and in the working folder.
std::vector<SourceFile> scan_includes(const std::string& file, const std::string& options,
                                      const KernelLookup& kernels);

/// Whether the line is an #include in which a macro stands for the file.
bool is_macro_include(const SourceLine& line);

/// Build options without their -I folders.
std::string without_folders(const std::string& options);
/// The same options, for -I folders that are relative to `start`.
std::string with_folders_from(const std::filesystem::path& start, const std::string& options);

}  // namespace clbench
