#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "measure/row.hpp"
#include "measure/timeline.hpp"

namespace clbench {

/// Gathers the time of each distinct command over the timed runs.
class CommandTimes {
 public:
  void add(const Timeline& timeline);
  /// In the order in which they first ran, leaving out the first `skipped` runs.
  [[nodiscard]] std::vector<CommandTime> medians(size_t skipped) const;

 private:
  struct Tally {
    size_t count = 0;
    double total_ns = 0;
  };
  struct Entry {
    CommandTime command;
    std::map<size_t, Tally> by_run;
  };

  std::map<std::tuple<std::string, std::string, std::vector<size_t>>, size_t> indexes_;
  std::vector<Entry> entries_;
  size_t runs_ = 0;
};

}  // namespace clbench
