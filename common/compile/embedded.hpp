// What clbench_embed_kernels built into the program.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace clbench {

struct Embedded {
  std::map<std::string, std::string_view> kernels;
  std::string commit = "unknown";
};

const Embedded& embedded();

}  // namespace clbench
