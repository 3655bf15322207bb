// Counts and times for each kind of command, in memory that does not grow with the number of launches.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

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

/// Not safe for threads: the profiler's lock guards it.
class Tally {
 public:
  struct Row {
    uint64_t number = 0;
    RowRecord* record = nullptr;  ///< null where the journal had no room
    std::unordered_map<uint64_t, BinRecord*> bins;
  };

  explicit Tally(const std::string& folder) : journal_(folder) {}

  /// Counts one launch. The reference stays valid.
  Row& count(std::string_view name, const Shape& shape, std::string_view options, const std::string& device);

  void add_time(Row& row, uint64_t nanoseconds);

  Journal& journal() { return journal_; }

 private:
  using Shapes = std::map<Shape, Row>;
  using Names = std::map<std::string, Shapes, std::less<>>;

  Journal journal_;
  std::map<std::string, Names> devices_;
  uint64_t rows_ = 0;
};

}  // namespace clbench::layer
