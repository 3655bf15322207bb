#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string_view>

namespace clbench {

/// Returns 0, or the errno of the failure.
int write_all(int descriptor, std::string_view data);

/// Where the user's programs keep their caches.
inline std::filesystem::path cache_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/') return cache;
  const char* home = std::getenv("HOME");
  return std::filesystem::path(home == nullptr ? "/nonexistent" : home) / ".cache";
}

/// Whether files could be made in this folder, once it has been made itself.
inline bool can_write_in(std::filesystem::path folder) {
  std::error_code error;
  folder = std::filesystem::absolute(folder, error);
  while (!std::filesystem::exists(folder, error) && folder.has_relative_path()) folder = folder.parent_path();
  return std::filesystem::is_directory(folder, error) && access(folder.c_str(), W_OK | X_OK) == 0;
}

}  // namespace clbench
