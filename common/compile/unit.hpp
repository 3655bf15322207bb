#pragma once

#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "clbench/device.hpp"
#include "compile/build_settings.hpp"
#include "compile/includes.hpp"

namespace clbench {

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

  /// Throws CompileError, or TooLarge.
  [[nodiscard]] cl::Program compile(const cl::Context& context, const Device& device) const;
};

/// Some versions of OpenCL-CLHPP put an empty log in the exception.
std::string build_log(const cl::Program& program, const Device& device);

}  // namespace clbench
