#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compile/declarations.hpp"

namespace clbench::detail {

/// Sets a kernel's arguments, and says which of them is wrong.
class Signature {
 public:
  /// With no declarations, a message has only what the driver refuses.
  Signature(cl::Kernel handle, std::string name, std::shared_ptr<Declarations> declarations);

  /// Throws where an argument cannot be meant for its parameter.
  void bind(std::span<const Argument> arguments);

  /// Throws for a launch that has too few or too many.
  [[noreturn]] void refuse_count(size_t given);

  /// A further line for each argument so far whose type is not its parameter's. That may be meant, as with
  /// bytes that a kernel reads as words, so it only serves to explain a wrong result.
  [[nodiscard]] std::string doubts();

 private:
  /// From harmless to fatal.
  enum class Misfit { none, other_type, overrun, impossible };

  static Misfit misfit(const Parameter& parameter, const Argument::Type& type);
  void examine(const std::vector<Argument>& arguments);
  [[nodiscard]] bool text_suggests(const std::vector<Argument>& arguments, Misfit least) const;
  [[nodiscard]] std::vector<Parameter> parameters() const;
  [[nodiscard]] std::string sentence(size_t index, const Argument& argument) const;

  cl::Kernel handle_;
  std::string name_;
  std::shared_ptr<Declarations> declarations_;
  std::vector<std::vector<Argument>> examined_;  // each list of types, once
};

}  // namespace clbench::detail
