// The command line.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clbench/family.hpp"
#include "compile/build_settings.hpp"
#include "library/library.hpp"
#include "measure/timing.hpp"
#include "output/outputs.hpp"

namespace clbench {

struct Options {
  bool list_devices = false;
  bool list_tests = false;
  bool list_tunables = false;
  bool describe = false;
  std::string device;
  std::string filter;
  std::string cases;  ///< the file or folder
  Plan::Request request;

  bool ceilings = true;
  std::string label;
  std::map<std::string, std::string> context;
  std::map<std::string, std::string> extra;  ///< the values of the families' own flags

  std::string params;  ///< the file or folder of tuned values
  BuildSettings build;
  Timing timing;
  Outputs outputs;
  library::Settings library;
};

/// Throws UsageError. Returns nothing when --help or --version has been answered.
std::optional<Options> parse_options(std::vector<std::string> arguments);

/// Adds a key to `context`. One that it has keeps its value, with a note if that differs.
void add_context(std::map<std::string, std::string>& context, const std::string& key,
                 const std::string& value);

}  // namespace clbench
