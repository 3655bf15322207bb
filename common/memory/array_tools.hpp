#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "compile/programs.hpp"
#include "memory/digest.hpp"
#include "memory/pinned.hpp"

namespace clbench {

/// What the arrays of a device share: a way to the host, and the kernels of harness/audit.cl, which hash and
/// spoil an array where it lies.
class ArrayTools {
 public:
  /// The kernels work on a whole number of these bytes.
  static constexpr size_t kUnit = 32;

  ArrayTools(const Device& device, const Queue& queue, Programs& programs)
      : device(device), queue(queue), programs_(programs) {}

  /// Host memory for moving data to and from the device in pieces.
  std::span<std::byte> staging();

  /// Whether the kernels give the host's results on this driver. No check may rest on them otherwise.
  bool kernels_work();

  Digest digest(const cl::Buffer& array, size_t bytes);
  void spoil(const cl::Buffer& array, size_t bytes, uint64_t poison, std::byte rubbish);

  const Device& device;
  const Queue& queue;
  const cl::Context context = queue.handle.getInfo<CL_QUEUE_CONTEXT>();

 private:
  template <class... Args>
  void sweep(const Kernel& kernel, const cl::Buffer& array, size_t vectors, const Args&... args);
  bool agree_with_host();

  Programs& programs_;
  std::optional<Pinned> staging_;
  std::optional<bool> work_;
  Kernel digest_;
  Kernel spoil_;
  cl::Buffer sums_;
};

}  // namespace clbench
