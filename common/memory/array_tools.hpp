// Hashing and spoiling arrays, on the host and on the device.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "compile/programs.hpp"

namespace clbench {

/// A hash of an array. It is a sum over the words, so pieces can be hashed apart and in any order.
struct Digest {
  std::array<uint32_t, 2> sums{};

  /// Of the piece that starts `offset` bytes into its array, a multiple of eight.
  static Digest of(std::span<const std::byte> bytes, size_t offset);

  Digest& operator+=(const Digest& other) {
    sums = {sums[0] + other.sums[0], sums[1] + other.sums[1]};
    return *this;
  }
  bool operator==(const Digest&) const = default;
};

/// Puts `rubbish` in every byte that differs from its place in `poison`, which repeats from the start.
void spoil_bytes(std::span<std::byte> bytes, uint64_t poison, std::byte rubbish);

/// Page-locked host memory, which a GPU can reach at the full speed of its bus.
std::shared_ptr<std::byte> pinned_memory(const cl::CommandQueue& queue, size_t bytes);

/// What the arrays of a device share: a way to the host, and the kernels of harness/audit.cl, which hash and
/// spoil an array where it lies.
class ArrayTools {
 public:
  /// The kernels work on a whole number of these bytes.
  static constexpr size_t kUnit = 32;

  explicit ArrayTools(Programs& programs)
      : device(programs.device), queue(programs.queue), programs_(programs) {}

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
  std::shared_ptr<std::byte> staging_;
  std::optional<bool> work_;
  Kernel digest_;
  Kernel spoil_;
  cl::Buffer sums_;
};

}  // namespace clbench
