// A kernel file with all that it includes.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "clbench/device.hpp"
#include "compile/build_settings.hpp"
#include "compile/c_text.hpp"
#include "support/files.hpp"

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
std::vector<SourceFile> scan_includes(const std::string& file, std::string options,
                                      const KernelLookup& kernels);

/// The same options, for -I folders that are relative to `start`.
std::string with_folders_from(const std::filesystem::path& start, std::string options);

/// Its first line names the file, and the rest is the build log.
struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// All that the compiler is given for one program.
struct Unit {
  std::vector<SourceFile> files;  ///< the kernel file first
  std::string options;
  /// Each is defined ahead of its own file, so it beats a -D option and yields to an including file.
  Params params = {};
  std::string ending = {};  ///< source that follows the kernel file's

  [[nodiscard]] std::set<std::string> kernel_files() const;
  /// False where a macro or an option names a header, which then only the driver can find.
  [[nodiscard]] bool is_whole() const;
  /// The source of every file, for a hash.
  [[nodiscard]] std::string text() const;

  /// Writes each file to one of `copies`, and gives the text that includes them.
  [[nodiscard]] std::string source(const std::deque<MemoryFile>& copies) const;
  /// Throws CompileError, or TooLarge.
  [[nodiscard]] cl::Program compile(const cl::Context& context, const Device& device) const;
};

/// Some versions of OpenCL-CLHPP put an empty log in the exception.
std::string build_log(const cl::Program& program, const Device& device);

}  // namespace clbench
