#pragma once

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

}  // namespace clbench
