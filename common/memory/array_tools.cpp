#include "memory/array_tools.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

#include "clbench/parallel.hpp"
#include "clbench/random.hpp"
#include "support/host_code.hpp"

namespace clbench {
namespace {

constexpr size_t kWord = sizeof(uint64_t);

// This and `spoil_bytes` are the host's forms of the kernels in harness/audit.cl.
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

std::shared_ptr<std::byte> pinned_memory(const cl::CommandQueue& queue, size_t bytes) {
  const cl::Buffer buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR, bytes);
  const auto unmap = [=](std::byte* data) {
    clEnqueueUnmapMemObject(queue(), buffer(), data, 0, nullptr, nullptr);
    clFinish(queue());
  };
  void* data = queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
  return {static_cast<std::byte*>(data), unmap};
}

std::span<std::byte> ArrayTools::staging() {
  const size_t mebibytes = device.is_gpu() ? 64 : 8;
  const size_t bytes = std::min(mebibytes << 20U, device.memory / 16);
  if (!staging_) staging_ = pinned_memory(queue.handle, bytes);
  return {staging_.get(), bytes};
}

// A CPU's work-item wants one long stretch of memory, and a GPU's want to take neighbouring vectors together.
template <class... Args>
void ArrayTools::sweep(const Kernel& kernel, const cl::Buffer& array, size_t vectors, const Args&... args) {
  const bool stretches = device.is_cpu() || device.simulated;
  const Grid grid =
      stretches ? Grid{16 * device.compute_units, 1} : kernel.cover(1024 * device.compute_units);
  const size_t items = grid.global[0];
  const size_t length = ceil_div(vectors, items);
  Run(queue).launch(kernel, grid, array, vectors, stretches ? length : 1, stretches ? 1 : items, length,
                    args...);
}

Digest ArrayTools::digest(const cl::Buffer& array, size_t bytes) {
  static constexpr Digest kZero;
  Digest result;
  queue.handle.enqueueWriteBuffer(sums_, CL_FALSE, 0, sizeof kZero, &kZero);
  sweep(digest_, array, bytes / sizeof(cl_ulong4), sums_);
  queue.handle.enqueueReadBuffer(sums_, CL_TRUE, 0, sizeof result, &result);
  return result;
}

void ArrayTools::spoil(const cl::Buffer& array, size_t bytes, uint64_t poison, std::byte rubbish) {
  sweep(spoil_, array, bytes / sizeof(cl_uchar16), poison, rubbish);
}

bool ArrayTools::kernels_work() {
  if (!work_) work_ = agree_with_host();
  return *work_;
}

bool ArrayTools::agree_with_host() {
  const host_code::DriverAtWork driver;
  digest_ = programs_.internal("harness/audit.cl", "digest");
  spoil_ = programs_.internal("harness/audit.cl", "spoil");
  sums_ = cl::Buffer(context, CL_MEM_READ_WRITE, sizeof(Digest));

  std::vector<uint64_t> words(4000);
  for (size_t i = 0; i < words.size(); ++i) words[i] = Random<uint64_t>()(i);
  const auto bytes = std::as_writable_bytes(std::span(words));
  const cl::Buffer sample(context, CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
  if (digest(sample, bytes.size()) != Digest::of(bytes, 0)) return false;
  const uint64_t poison = words[1];
  spoil(sample, bytes.size(), poison, std::byte{1});
  spoil_bytes(bytes, poison, std::byte{1});
  return digest(sample, bytes.size()) == Digest::of(bytes, 0);
}

}  // namespace clbench
