// Counts and times for each kind of command, in memory that does not grow with the number of launches.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <random>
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
    uint64_t binned = 0;  ///< the launches in those, and their time
    uint64_t binned_ns = 0;
  };

  explicit Tally(const std::string& folder) : journal_(folder) {}

  /// Counts one launch. The reference stays valid.
  Row& count(std::string_view name, const Shape& shape, std::string_view options, const std::string& device);

  /// The row of a launch that need not be timed, or null. Most of a short kernel's launches need not be, once
  /// it has had many.
  Row* may_pass_over(std::string_view name, const Shape& shape, const std::string& device);

  /// Counts such a launch.
  void pass_over(Row& row);

  /// `launches` is how many this time stands for.
  void add_time(Row& row, uint64_t nanoseconds, uint64_t launches);

  Journal& journal() { return journal_; }

 private:
  using Shapes = std::map<Shape, Row>;
  using Names = std::map<std::string, Shapes, std::less<>>;

  Journal journal_;
  std::map<std::string, Names> devices_;
  uint64_t rows_ = 0;
  std::minstd_rand draws_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): two runs should choose alike
};

}  // namespace clbench::layer
