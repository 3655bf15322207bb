// The host's side of kernels/harness/audit.cl.
#include <cstring>
#include <mutex>

#include "clbench/parallel.hpp"
#include "memory/array_tools.hpp"

namespace clbench {
namespace {

constexpr size_t kWord = sizeof(uint64_t);

Digest digest_of_word(uint64_t word, uint64_t index) {
  uint64_t x = word + (index + 1) * 0x9E3779B97F4A7C15ULL;
  x = (x ^ (x >> 32U)) * 0xD6E8FEB86659FD93ULL;
  return {{static_cast<uint32_t>(x ^ (x >> 32U)), static_cast<uint32_t>(x >> 32U)}};
}

}  // namespace

Digest Digest::of(std::span<const std::byte> bytes, size_t offset) {
  const size_t words = bytes.size() / kWord;
  std::mutex adding;
  Digest total;
  parallel_for(words, size_t{1} << 17U, [&](size_t first, size_t last) {
    Digest sum;
    for (size_t i = first; i < last; ++i) {
      uint64_t word = 0;
      std::memcpy(&word, bytes.data() + i * kWord, kWord);
      sum += digest_of_word(word, offset / kWord + i);
    }
    const std::lock_guard lock(adding);
    total += sum;
  });
  if (uint64_t tail = 0; bytes.size() % kWord != 0) {
    std::memcpy(&tail, bytes.data() + words * kWord, bytes.size() % kWord);
    total += digest_of_word(tail, offset / kWord + words);
  }
  return total;
}

void spoil_bytes(std::span<std::byte> bytes, uint64_t poison, std::byte rubbish) {
  constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
  constexpr uint64_t kLowBits = 0x7F * kOnes;
  const auto spoil = [=](std::byte* at, size_t length) {
    uint64_t word = 0;
    std::memcpy(&word, at, length);
    // Eight bytes at once: adding 0x7F carries into the top bit of each byte that is not 0.
    const uint64_t differences = word ^ poison;
    const uint64_t written = (((((differences & kLowBits) + kLowBits) | differences) >> 7U) & kOnes) * 0xFF;
    word = (word & ~written) | (static_cast<uint64_t>(rubbish) * kOnes & written);
    std::memcpy(at, &word, length);
  };
  const size_t words = bytes.size() / kWord;
  parallel_for(words, size_t{1} << 18U, [=](size_t first, size_t last) {
    for (size_t i = first; i < last; ++i) spoil(bytes.data() + i * kWord, kWord);
  });
  if (bytes.size() % kWord != 0) spoil(bytes.data() + words * kWord, bytes.size() % kWord);
}

}  // namespace clbench
