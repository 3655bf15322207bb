// Puts included files in place of their #include lines, so that the text which the driver gets is all that
// it compiles. Conditions stay in the text, for the driver to decide.
#pragma once

#include <set>
#include <string>

#include "compile/build_settings.hpp"
#include "compile/includes.hpp"

namespace clbench {

/// What becomes of a .cl file that has no include guard, and is included again.
enum class Repeats { kept, dropped };

struct Expansion {
  std::string text;
  std::set<std::string> files;     ///< the kernel files among those in it
  Params params;                   ///< those that belong to these files
  std::set<std::string> repeated;  ///< the files to which `Repeats` applied
  bool has_macro_include = false;  ///< only the driver knows which file that is
};

/// Each of `params` is defined ahead of its own file, so it beats a -D option and yields to an including
/// file.
Expansion expand_includes(const Includes& includes, const std::string& options, const Params& params,
                          Repeats repeats);

}  // namespace clbench
