// The command line.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clbench/family.hpp"

namespace clbench {

struct Options {
  bool list_devices = false;
  bool list_tests = false;
  std::string device;
  std::string label;
  std::string filter;
  std::vector<Shape> sizes;
  bool full = false;
  bool check = false;
  bool verify = true;

  size_t iterations = 0;  ///< 0 leaves the number of timed runs to the harness
  size_t repetitions = 1;
  std::optional<double> min_seconds;
  double warmup_seconds = 0;
  std::optional<double> budget_seconds;
  double timeout_seconds = 120;
  std::string cache = "cold";
  std::optional<size_t> flush_bytes;

  std::string build_options;
  std::string kernel_dir;
  std::string dump_binaries;
  std::string load_binaries;

  std::string format = "console";
  std::string out;
  std::string out_format = "json";
  std::string color = "auto";
  std::string time_unit;  ///< empty: the console chooses one for each row
  std::string trace;

  std::map<std::string, std::string> extra;  ///< the values of the families' own flags
  std::vector<std::string> library_flags;    ///< the program's name, then what Google Benchmark parses
};

/// Throws UsageError. Returns nothing when --help or --version has been answered.
std::optional<Options> parse_options(std::vector<std::string> arguments);

}  // namespace clbench
