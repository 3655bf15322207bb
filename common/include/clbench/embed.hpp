// What the sources that clbench_embed_kernels generates call. A benchmark has no need of these.
#pragma once

#include <span>
#include <string_view>

namespace clbench {

struct EmbeddedKernel {
  EmbeddedKernel(const char* file, std::string_view source);
};

/// Each file is its name, a NUL, its size in decimal, a NUL and its bytes. NULs fill the rest.
struct EmbeddedFiles {
  explicit EmbeddedFiles(std::span<const char> archive);
};

struct EmbeddedCommit {
  explicit EmbeddedCommit(const char* commit);
};

}  // namespace clbench
