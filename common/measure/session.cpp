#include "measure/session.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "support/watchdog.hpp"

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

Session::Session(const Device& device, const BuildSettings& settings, const Timing& timing)
    : device(device), timing(timing), programs(device, queue, settings) {}

Queue Session::make_queue(const std::string& name, bool in_order) const {
  if (!in_order && !device.out_of_order) throw Unsupported("the device has no out-of-order queues");
  const cl_command_queue_properties order = in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  try {
    return {cl::CommandQueue(context, device.handle, order | CL_QUEUE_PROFILING_ENABLE), name, in_order};
  } catch (const cl::Error& error) {  // with no timestamps, the stopwatch takes the host's clock and says so
    if (error.err() != CL_INVALID_QUEUE_PROPERTIES) throw;
    return {cl::CommandQueue(context, device.handle, order), name, in_order};
  }
}

const Queue& Session::named_queue(const std::string& name, bool in_order) {
  const std::pair key(name, in_order);
  if (!queues_.contains(key)) queues_.emplace(key, make_queue(name, in_order));
  return queues_.at(key);
}

bool Session::drain() {
  const watchdog::Deadline deadline(timing.timeout_seconds);
  try {
    for (const auto& [name, other] : queues_) other.handle.finish();
    cl_uint word = 0;
    queue.handle.enqueueWriteBuffer(cl::Buffer(context, CL_MEM_READ_WRITE, sizeof word), CL_TRUE, 0,
                                    sizeof word, &word);
    queue.handle.finish();
    return true;
  } catch (const cl::Error&) {
    return false;
  }
}

Outcome Session::attempt(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const UsageError&) {
    throw;
  } catch (const Excessive& reason) {
    return {Outcome::Status::skipped, reason.what(), reason.excess};
  } catch (const Unsupported& reason) {
    return {Outcome::Status::skipped, reason.what()};
  } catch (const CompileError& error) {
    return {Outcome::Status::failed, without_repeats(error.what())};
  } catch (const std::exception& error) {
    if (!drain()) watchdog::abandon("device fault: " + message_of(error));
    return {Outcome::Status::failed, message_of(error)};
  }
}

// A build log can run to hundreds of lines, and many rows may have the same one, or nearly. The first failure
// of each file shows its log whole, and later ones only what is new.
std::string Session::without_repeats(const std::string& error) {
  const std::vector<std::string> lines = split(error, '\n');
  const std::span log(lines.begin() + 1, lines.end());
  std::set<std::string>& shown = log_lines_shown_[lines.front()];
  std::string news;
  for (const std::string& line : log) news += shown.contains(line) ? "" : "\n" + line;
  shown.insert(log.begin(), log.end());
  if (lines.front() + news == error) return error;
  return lines.front() + ". An earlier failure shows " + (news.empty() ? "the log" : "the rest of the log") +
         news;
}

}  // namespace clbench
