// What the sources that clbench_embed_kernels generates call. A benchmark has no need of these.
#pragma once

#include <span>

namespace clbench {

/// Each file is its name, a NUL, its size in decimal, a NUL and its bytes. NULs fill the rest.
struct EmbeddedFiles {
  explicit EmbeddedFiles(std::span<const char> archive);
};

struct EmbeddedCommit {
  explicit EmbeddedCommit(const char* commit);
};

}  // namespace clbench
