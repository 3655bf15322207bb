// What a kernel declares as its parameters, as the driver tells it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "clbench/elements.hpp"
#include "compile/unit.hpp"

namespace clbench {

struct Parameter {
  std::string declaration;  ///< "global float* in"
  detail::Argument::Kind kind = detail::Argument::Kind::value;
  bool written = false;  ///< an image that the kernel writes
  /// The built-in types that it, or what it points to, may have. A struct has none.
  std::vector<std::string> types = {};
};

/// The words that a typedef or a macro may stand for, in any branch of an #if. Drivers give the name of a
/// typedef, and not the type behind it.
using Aliases = std::multimap<std::string, std::string>;
Aliases aliases_in(const Unit& unit);

/// None where the driver does not tell, as it need not for a program that was loaded as a binary.
std::vector<Parameter> parameters_of(const cl::Kernel& kernel, const Aliases& aliases);

}  // namespace clbench
