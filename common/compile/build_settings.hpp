#pragma once

#include <map>
#include <string>

namespace clbench {

/// Values for tunables: by kernel file, then by name.
using Params = std::map<std::string, std::map<std::string, long long>>;

/// "transpose/tiled.cl:TILE_X=64 …"
std::string to_string(const Params& params);

/// What the command line says about compiling.
struct BuildSettings {
  std::string options;
  Params params;
  std::string kernel_dir;
  std::string dump_binaries;
  std::string load_binaries;
};

}  // namespace clbench
