// What the sources that clbench_embed_kernels generates call. A benchmark has no need of these.
#pragma once

#include <string_view>

namespace clbench {

struct EmbeddedKernel {
  EmbeddedKernel(const char* file, std::string_view source);
};

struct EmbeddedCommit {
  explicit EmbeddedCommit(const char* commit);
};

}  // namespace clbench
