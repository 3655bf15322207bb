#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

#include <fmt/format.h>

#include "support/files.hpp"

namespace clbench {

/// A file with no name, which a driver, or a process that this one starts, opens by its `path`.
class MemoryFile {
 public:
  MemoryFile() {
    constexpr int kFirstNumber = 100;  // the same in every process, so that a driver's cache can answer
    const int first = memfd_create("kernel", 0);
    descriptor_ = first < 0 ? first : fcntl(first, F_DUPFD, kFirstNumber);
    const int error = errno;
    close(first);
    if (descriptor_ < 0)
      throw std::system_error(error, std::generic_category(), "cannot hold a file in memory");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  [[nodiscard]] std::string path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }
  void write(std::string_view text) const {
    if (write_all(descriptor_, text) != 0) throw std::bad_alloc();
  }

 private:
  int descriptor_;
};

}  // namespace clbench
