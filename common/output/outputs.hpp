#pragma once

#include <string>

namespace clbench {

/// What the command line says about output.
struct Outputs {
  std::string format = "console";  ///< of stdout; empty for no output there
  std::string file;
  std::string file_format = "json";
  std::string trace;
  std::string color = "auto";
  bool fixed_unit = false;
  bool tabular = false;
};

}  // namespace clbench
