// Reads the files of --params, which `clbench-track tune` writes.
#pragma once

#include <map>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "compile/build_settings.hpp"

namespace clbench {

/// What a file says of one row.
struct TunedRow {
  Params values;
  std::map<std::string, std::string> sources;  ///< the `source_hash` of each kernel file, when it was tuned
  std::string origin;                          ///< the file that says so
};

/// By a row's name, without Google Benchmark's suffix.
using TunedRows = std::map<std::string, TunedRow>;

/// The rows of each model of device, from a file or from a folder's *.json. Throws UsageError.
std::map<std::string, TunedRows> read_params(const std::string& path);

/// From {"transpose/tiled.cl": {"TILE_X": 64}}. Throws std::runtime_error for anything else.
Params params_from(const nlohmann::json& values);

}  // namespace clbench
