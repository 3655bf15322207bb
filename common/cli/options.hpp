// The command line.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clbench/family.hpp"
#include "compile/build_settings.hpp"
#include "library/library.hpp"
#include "measure/session.hpp"
#include "output/outputs.hpp"

namespace clbench {

struct Options {
  bool list_devices = false;
  bool list_tests = false;
  bool list_tunables = false;
  bool describe = false;
  std::string device;
  std::string simulate;
  std::string filter;
  std::string cases;  ///< the file or folder
  Plan::Request request;

  bool ceilings = true;
  std::string label;
  std::multimap<std::string, std::string> context;
  std::map<std::string, std::string> extra;  ///< the values of the families' own flags

  std::string params;  ///< the file or folder of tuned values
  BuildSettings build;
  Timing timing;
  Outputs outputs;
  library::Settings library;
};

/// Throws UsageError. Returns nothing when --help or --version has been answered.
std::optional<Options> parse_options(std::vector<std::string> arguments);

// The values that flags take. Each parser throws a UsageError that names the flag.

/// A whole number from 1 to `most`.
size_t parse_count(const std::string& flag, const std::string& text, size_t most);

/// "0.5" or "0.5s"; not negative.
double parse_seconds(const std::string& flag, const std::string& text);

/// "268435456", or with a suffix: K, M and G (or KiB…) for powers of 1024, and KB, MB and GB for 1000.
size_t parse_bytes(const std::string& flag, const std::string& text);

/// One of `choices`, which have | between them.
std::string parse_choice(const std::string& flag, const std::string& text, const std::string& choices);

/// "512,100x200,64x64x8".
std::vector<Shape> parse_shapes(const std::string& flag, const std::string& text);

/// Adds "transpose/tiled.cl:TILE_X=64" to `params`.
void parse_param(const std::string& flag, const std::string& text, Params& params);

}  // namespace clbench
