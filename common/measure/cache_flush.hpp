#pragma once

#include <cstddef>
#include <optional>

#include "compile/programs.hpp"

namespace clbench {

/// Empties the device's caches ahead of a cold run.
class CacheFlush {
 public:
  /// Throws UsageError for a --flush-size that the device cannot hold.
  CacheFlush(Programs& programs, std::optional<size_t> bytes);

  [[nodiscard]] size_t bytes() const { return bytes_; }
  void enqueue();

 private:
  Programs& programs_;
  size_t bytes_;
  Kernel evict_;
  cl::Buffer data_;
  cl::Buffer sink_;
};

/// Several times any cache that the device may have: an H100 reports 4 MiB of its 50 MB.
size_t default_flush_bytes(const Device& device);

}  // namespace clbench
