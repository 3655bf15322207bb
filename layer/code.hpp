// The code in a program, and hashes of it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace clbench::layer {

using clbench::hash_bytes;
constexpr uint64_t kEmptyHash = hash_bytes("");

struct Sources {
  struct Include {
    size_t from = 0;  ///< the text that holds the directive
    std::string name;
    size_t to = 0;
  };

  std::vector<std::string> texts;  ///< the program's own comes first
  std::vector<Include> includes;
  bool past_limit = false;  ///< of the files' size or number
};

/// `source` and the files that it includes, wherever those lie: in the current folder, in one that
/// `options` names with -I, or beside the file that includes them. Conditions are not evaluated.
Sources read_sources(const std::string& source, const std::string& options);

/// Zero, for unknown, where they are past the limit.
uint64_t hash_sources(const Sources& sources);

}  // namespace clbench::layer
