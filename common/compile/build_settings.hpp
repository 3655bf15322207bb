#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace clbench {

/// Values for tunables: by kernel file, then by name.
using Params = std::map<std::string, std::map<std::string, long long>>;

/// "transpose/tiled.cl:TILE_X=64 …"
std::string to_string(const Params& params);

/// What the files of --cases add.
struct CaseSources {
  std::filesystem::path folder = {};
  std::set<std::string> kernels = {};                          ///< by their paths from that folder
  std::map<std::string, std::set<std::string>> tunables = {};  ///< by kernel file or case file
};

/// Whether a kernel file holds a driver's binary or SPIR-V, and no source.
inline bool is_compiled(const std::string& file) { return file.ends_with(".bin") || file.ends_with(".spv"); }

/// What the command line says about compiling.
struct BuildSettings {
  std::string options;
  Params params;
  std::string kernel_dir;
  std::string dump_binaries;
  std::string load_binaries;
  CaseSources cases = {};
};

}  // namespace clbench
