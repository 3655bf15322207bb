// Counts and times for each kind of command, in memory that does not grow with the number of launches.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "journal.hpp"

namespace clbench::layer {

/// What tells apart the commands of one name.
struct Shape {
  uint64_t code = 0;
  uint64_t options = 0;  ///< a hash
  uint64_t bytes = 0;
  std::array<uint64_t, 3> global_size{};
  std::array<uint64_t, 3> local_size{};

  auto operator<=>(const Shape&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// Not safe for threads: the process's lock guards it.
class Tally {
 public:
  struct Row {
    uint64_t number = 0;
    RowRecord* record = nullptr;  ///< null where the journal had no room
    std::unordered_map<uint64_t, BinRecord*> bins;
    uint64_t binned = 0;  ///< the launches in those, and their time
    uint64_t binned_ns = 0;
    uint64_t usual_ns = 0;  ///< what a launch that is passed over is taken to last
  };

  explicit Tally(const std::string& folder) : journal_(folder) {}

  /// Finds or adds it. The reference stays valid. `device` is a description, and is known by its address.
  Row& row(std::string_view name, const Shape& shape, std::string_view options, const std::string& device);

  /// `launches` is how many this time stands for.
  void add_time(Row& row, uint64_t nanoseconds, uint64_t launches);

  /// Takes note that a command ran between these two moments.
  void add_interval(uint64_t start_ns, uint64_t end_ns);

  /// See CallRecord.
  void count_call(std::string_view function, int32_t status);

  Journal& journal() { return journal_; }

 private:
  using Shapes = std::map<Shape, Row>;
  using Names = std::map<std::string, Shapes, std::less<>>;

  Journal journal_;
  std::map<const std::string*, Names> devices_;
  uint64_t rows_ = 0;
  std::deque<std::pair<uint64_t, uint64_t>> busy_;  ///< the latest intervals: apart, and in order
  std::map<std::pair<std::string, int32_t>, CallRecord*> calls_;
};

}  // namespace clbench::layer
