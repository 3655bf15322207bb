#include "support/host_memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "support/text.hpp"

namespace clbench {

size_t find_host_memory(const std::filesystem::path& root) {
  size_t bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {  // NUMBER:CONTROLLERS:PATH; version 2 names none
    const auto fields = split(line, ':');
    if (fields.size() < 3 || (!fields[1].empty() && fields[1].find("memory") == std::string::npos)) continue;
    const bool old = !fields[1].empty();
    const std::filesystem::path mount = root / (old ? "sys/fs/cgroup/memory" : "sys/fs/cgroup");
    const std::filesystem::path own = line.substr(fields[0].size() + fields[1].size() + 2);
    for (auto group = own.relative_path();; group = group.parent_path()) {
      size_t limit = 0;
      if (std::ifstream(mount / group / (old ? "memory.limit_in_bytes" : "memory.max")) >> limit) {
        bytes = std::min(bytes, limit);
      }
      if (group.empty()) break;
    }
  }
  return bytes;
}

}  // namespace clbench
