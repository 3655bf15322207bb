// Files that only the harness needs. The plain ones are in clbench/files.hpp.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clbench {

/// Where the user's programs keep their caches.
std::filesystem::path cache_folder();

/// A file with no name, which a driver, or a process that this one starts, opens by its `path`.
class MemoryFile {
 public:
  MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }
  void write(std::string_view text) const;

 private:
  int descriptor_;
};

}  // namespace clbench
