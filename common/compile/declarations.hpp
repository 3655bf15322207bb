// What the kernels of a program declare as their parameters.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clbench/elements.hpp"
#include "clbench/opencl.hpp"

namespace clbench::detail {

struct Parameter {
  std::string declaration;  ///< "global const float* in"
  Argument::Kind kind = Argument::Kind::value;
  std::vector<std::string> types = {};  ///< the built-in types that it, or what it points to, may have
  bool written = false;                 ///< an image that the kernel writes
};

/// Only the compiler knows for sure, and it tells only under an option that a timed program must not get. So
/// the text is asked first, which costs nothing, and the compiler only where that answer raises a doubt.
class Declarations {
 public:
  Declarations(cl::Context context, cl::Device device, std::string source, std::string options);

  /// The parameter lists that the text gives a kernel in any branch. Nothing where it hides one behind a
  /// macro, and a list with one opaque parameter where an #if runs through it.
  [[nodiscard]] std::vector<std::vector<Parameter>> as_written(const std::string& kernel);

  /// From a second compilation. Nothing where the driver does not tell.
  [[nodiscard]] std::optional<std::vector<Parameter>> as_compiled(const std::string& kernel);

 private:
  [[nodiscard]] const std::string& plain();
  [[nodiscard]] Parameter parse(const std::string& declaration);
  [[nodiscard]] std::vector<std::string> meanings(const std::string& word, int depth);

  cl::Context context_;
  cl::Device device_;
  std::string source_;
  std::string options_;
  std::string plain_;
  std::optional<cl::Program> described_;
};

/// The scalar and the lanes of a built-in type: {"float", 4} for "float4". Nothing for other words.
std::optional<std::pair<std::string, size_t>> built_in_type(const std::string& word);

}  // namespace clbench::detail
