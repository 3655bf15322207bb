#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "clbench/elements.hpp"
#include "compile/unit.hpp"

namespace clbench::detail {

struct Parameter {
  std::string declaration;  ///< "global float* in"
  Argument::Kind kind = Argument::Kind::value;
  bool written = false;  ///< an image that the kernel writes
  /// The built-in types that it, or what it points to, may have. A struct has none.
  std::vector<std::string> types = {};
};

/// The words that a typedef or a macro may stand for, in any branch of an #if. Drivers give the name of a
/// typedef, and not the type behind it.
using Aliases = std::multimap<std::string, std::string>;
Aliases aliases_in(const Unit& unit);

/// Sets a kernel's arguments, and says which of them is wrong.
class Signature {
 public:
  Signature(cl::Kernel handle, const Aliases& aliases);

  /// Throws where an argument cannot be meant for its parameter.
  void bind(std::span<const Argument> arguments);

  /// Throws for a launch that has too few or too many.
  [[noreturn]] void refuse_count(size_t given) const;

  /// A further line for each argument so far whose type is not its parameter's. That may be meant, as with
  /// bytes that a kernel reads as words, so it only serves to explain a wrong result.
  [[nodiscard]] const std::string& doubts() const { return doubts_; }

 private:
  void examine(std::span<const Argument> arguments);
  [[nodiscard]] std::string sentence(size_t index, const Argument& argument) const;

  cl::Kernel handle_;
  std::string name_;
  std::vector<Parameter> parameters_;            // none where the driver does not tell, as for some binaries
  std::vector<std::vector<Argument>> examined_;  // each list of types, once
  std::string doubts_;
};

}  // namespace clbench::detail
