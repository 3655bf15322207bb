#include "journal.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace clbench::layer {
namespace {

constexpr size_t kChunkBytes = size_t{1} << 18;

}  // namespace

Journal::Journal(const std::string& folder) : path_(folder + "/journal-XXXXXX") {
  const int file = folder.empty() ? -1 : mkostemp(path_.data(), O_CLOEXEC);
  if (file < 0) {
    path_.clear();
    return;
  }
  close(file);
  const ProcessRecord first{.pid = static_cast<uint64_t>(getpid())};
  if (auto* saved = append(first, program_invocation_short_name)) process_ = saved;
}

void* Journal::append(uint32_t kind, const void* record, size_t size, std::string_view rest) {
  rest = rest.substr(0, kChunkBytes / 2);
  const size_t length = size + rest.size();
  const size_t padded = 2 * sizeof kind + (length + 7) / 8 * 8;
  if (padded > free_.size() && !grow()) return nullptr;
  auto* head = reinterpret_cast<uint32_t*>(free_.data());
  char* body = free_.data() + 2 * sizeof kind;
  std::memcpy(body, record, size);
  rest.copy(body + size, rest.size());
  head[1] = static_cast<uint32_t>(length);
  std::atomic_thread_fence(std::memory_order_release);
  head[0] = kind;  // last, so that a record is whole or absent
  free_ = free_.subspan(padded);
  return body;
}

bool Journal::grow() {
  if (path_.empty()) return false;
  const auto offset = static_cast<off_t>(chunks_ * kChunkBytes);
  void* chunk = MAP_FAILED;
  if (const int file = open(path_.c_str(), O_RDWR | O_CLOEXEC); file >= 0) {
    // Writing to a hole on a full disk would kill the application with SIGBUS.
    if (posix_fallocate(file, offset, kChunkBytes) == 0)
      chunk = mmap(nullptr, kChunkBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
    close(file);
  }
  if (chunk == MAP_FAILED) {
    process_->incomplete = 1;
    path_.clear();
    return false;
  }
  ++chunks_;
  free_ = {static_cast<char*>(chunk), kChunkBytes};
  return true;
}

}  // namespace clbench::layer
