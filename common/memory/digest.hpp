// The host's side of kernels/harness/audit.cl.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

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

}  // namespace clbench
