#pragma once

#include <span>
#include <string>
#include <vector>

#include "compile/parameters.hpp"

namespace clbench::detail {

/// Sets a kernel's arguments, and says which of them is wrong.
class Signature {
 public:
  /// With no parameters, a message has only what the driver refuses.
  Signature(cl::Kernel handle, std::vector<Parameter> parameters);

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
  std::vector<Parameter> parameters_;
  std::vector<std::vector<Argument>> examined_;  // each list of types, once
  std::string doubts_;
};

}  // namespace clbench::detail
