#include "device/pocl_cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include <fmt/format.h>

#include "support/files.hpp"

namespace clbench {

std::string provide_pocl_cache() {
  namespace fs = std::filesystem;
  const char* chosen = std::getenv("POCL_CACHE_DIR");
  const fs::path usual = chosen != nullptr ? chosen : cache_folder() / "pocl";
  if (can_write_in(usual)) return "";

  std::error_code error;
  const fs::path spare = fs::temp_directory_path(error) / fmt::format("clbench-pocl-{}", geteuid());
  mkdir(spare.c_str(), S_IRWXU);
  // PoCL runs the code that it finds there, so nobody else may have made the folder.
  struct stat status {};
  const bool own = !error && lstat(spare.c_str(), &status) == 0 && status.st_uid == geteuid() &&
                   status.st_mode == (S_IFDIR | S_IRWXU);
  if (own) setenv("POCL_CACHE_DIR", spare.c_str(), 1);
  return fmt::format("{} cannot be written, so PoCL's cache {}", usual.string(),
                     own ? "is " + spare.string() : "needs another folder: set POCL_CACHE_DIR");
}

}  // namespace clbench
