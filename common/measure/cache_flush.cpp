#include "measure/cache_flush.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>

#include "support/text.hpp"

namespace clbench {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20U;
constexpr size_t kFlushGroupBytes = 256 * sizeof(cl_uint4);

// A driver reports one last-level cache, and a large CPU has one for every few cores.
size_t host_cache_bytes() {
  std::map<std::string, size_t> kibibytes_by_owners;
  std::error_code absent;
  for (const auto& cpu : std::filesystem::directory_iterator("/sys/devices/system/cpu", absent)) {
    std::string owners;
    std::ifstream(cpu.path() / "cache/index3/shared_cpu_list") >> owners;
    std::ifstream(cpu.path() / "cache/index3/size") >> kibibytes_by_owners[owners];
  }
  size_t total = 0;
  for (const auto& [owners, kibibytes] : kibibytes_by_owners) total += kibibytes * 1024;
  return total;
}

}  // namespace

size_t default_flush_bytes(const Device& device) {
  const size_t wanted = device.is_cpu()
                            ? std::max(128 * kMebibyte, 2 * std::max(device.cache, host_cache_bytes()))
                            : std::max(512 * kMebibyte, 4 * device.cache);
  return std::min({wanted, device.memory / 8, device.max_allocation});
}

CacheFlush::CacheFlush(Programs& programs, std::optional<size_t> bytes)
    : programs_(programs),
      bytes_(round_up(bytes.value_or(default_flush_bytes(programs.device)), kFlushGroupBytes)) {
  if (const size_t most = programs.device.max_allocation; bytes && bytes_ > most) {
    throw UsageError(fmt::format("--flush-size: the device allows {} in one buffer", format_bytes(most)));
  }
}

void CacheFlush::enqueue() {
  const size_t vectors = bytes_ / sizeof(cl_uint4);
  Run run(programs_.queue);
  if (data_() == nullptr) {
    const Kernel scramble = programs_.internal("harness/flush.cl", "scramble");
    evict_ = programs_.internal("harness/flush.cl", "evict");
    sink_ = cl::Buffer(programs_.context, CL_MEM_WRITE_ONLY, sizeof(cl_uint));
    data_ = cl::Buffer(programs_.context, CL_MEM_READ_WRITE, bytes_);
    run.launch(scramble, scramble.cover(vectors), data_);
  }
  run.launch(evict_, evict_.cover(vectors), data_, sink_);
}

}  // namespace clbench
