// What the program's source files register before main.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "clbench/family.hpp"

namespace clbench {

struct Registry {
  std::vector<void (*)(Plan&)> families;
  std::vector<std::function<void(Plan&)>> case_files;  ///< with any, the families serve only as ceilings
  std::vector<Flag> flags;
  std::map<std::string, std::string> versions;
  std::set<std::string> benchmark_fixtures;  ///< the name of each BenchmarkFixture

  // From clbench_embed_kernels.
  std::map<std::string, std::string_view> kernels;
  std::string commit = "unknown";
  std::vector<std::span<const char>> embedded_bytes;  ///< where those two lie in the program
};

Registry& registry();

}  // namespace clbench
