// A process's measurements, in a file that is mapped into memory, so that they outlive a crash or SIGKILL.
// tools/clbench_track/subjects/application/journal.py reads it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace clbench::layer {

// A record is two 32-bit numbers, its kind and its length, then one of these structs, then any text or list.
// Records are updated in place, and none crosses the end of a chunk.

/// The first record. Its text is the program's name. Moments are on the host's monotonic clock.
struct ProcessRecord {
  static constexpr uint32_t kKind = 1;
  uint64_t version = 3;
  uint64_t pid = 0;
  uint64_t commands = 0;
  uint64_t incomplete = 0;  ///< the file could not grow
  uint64_t first_ns = 0;    ///< when the first command was enqueued
  uint64_t last_ns = 0;     ///< when the last one ended
  uint64_t overlap_ns = 0;  ///< the sum of the commands' times, less the time in which any was running
  uint64_t builds = 0;
  uint64_t build_ns = 0;
  uint64_t span_build_ns = 0;  ///< the part of that between the first command and the latest
  uint64_t held_bytes = 0;     ///< in memory objects
  uint64_t peak_bytes = 0;
  uint64_t moved_bytes = 0;
};

/// One kind of command. Its text is the name, the build options and the device's description, parted by NULs.
struct RowRecord {
  static constexpr uint32_t kKind = 2;
  uint64_t launches = 0;
  uint64_t mixed = 0;  ///< it takes all the shapes that found no room
  uint64_t code = 0;
  uint64_t bytes = 0;
  std::array<uint64_t, 3> global_size{};
  std::array<uint64_t, 3> local_size{};
  uint64_t local_bytes = 0;
  uint64_t private_bytes = 0;
  uint64_t passed_over = 0;  ///< launches that were not timed, to spare the application
  uint64_t owed = 0;         ///< those since the last timed one, which no bin stands for yet
  uint64_t extra_ns = 0;     ///< how much longer than usual such launches were seen to take
  uint64_t unclear_ns = 0;   ///< the same, where they may as well have been waiting for an event
};

/// One bar of a row's histogram. A timed launch also counts for those that were passed over before it.
struct BinRecord {
  static constexpr uint32_t kKind = 3;
  uint64_t row = 0;  ///< rows are numbered in the file's order
  uint64_t least_ns = 0;
  uint64_t most_ns = 0;
  uint64_t count = 0;
  uint64_t total_ns = 0;
};

/// One command, for a trace. The ids of those that it waits for follow.
struct SpanRecord {
  static constexpr uint32_t kKind = 4;
  uint64_t row = 0;
  uint64_t id = 0;
  uint64_t queue = 0;
  uint64_t in_order = 0;
  std::array<uint64_t, 4> stamps{};  ///< queued, submitted, start, end
};

/// Calls of one function that the driver refused, or whose work we cannot time. Its text is the function.
struct CallRecord {
  static constexpr uint32_t kKind = 5;
  int64_t status = 0;  ///< zero for work that was accepted
  uint64_t count = 0;
};

/// What one command read back from the device.
struct ReadRecord {
  static constexpr uint32_t kKind = 6;
  uint64_t digest = 0;
};

class Journal {
 public:
  /// Creates a file in `folder`. No descriptor stays open, for the application to find or to close.
  explicit Journal(const std::string& folder);

  /// The record in the file, or null where there is no room.
  template <class Record>
  Record* append(const Record& record, std::string_view rest = {}) {
    return static_cast<Record*>(append(Record::kKind, &record, sizeof record, rest));
  }

  ProcessRecord& process() { return *process_; }

 private:
  void* append(uint32_t kind, const void* record, size_t size, std::string_view rest);
  bool grow();

  std::string path_;
  size_t chunks_ = 0;
  std::span<char> free_;
  ProcessRecord unsaved_;  ///< stands in where there is no file
  ProcessRecord* process_ = &unsaved_;
};

}  // namespace clbench::layer
