#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "device/digest.hpp"
#include "device/programs.hpp"

namespace clbench {

/// Hashes and spoils arrays where they lie, with kernels/harness/audit.cl.
class ArrayKernels {
 public:
  /// They work on a whole number of these bytes.
  static constexpr size_t kUnit = 32;

  ArrayKernels(const Device& device, const Queue& queue, Programs& programs)
      : device_(device), queue_(queue), programs_(programs) {}

  /// Whether they give the host's results on this driver. No check may rest on them otherwise.
  bool work();

  Digest digest(const cl::Buffer& array, size_t bytes);
  void spoil(const cl::Buffer& array, size_t bytes, uint64_t poison, std::byte rubbish);

 private:
  template <class... Args>
  void sweep(const Kernel& kernel, const cl::Buffer& array, size_t vectors, const Args&... args);
  bool agree_with_host();

  const Device& device_;
  const Queue& queue_;
  Programs& programs_;
  std::optional<bool> work_;
  Kernel digest_;
  Kernel spoil_;
  cl::Buffer sums_;
};

}  // namespace clbench
