#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "measure/pacing.hpp"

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

/// The timed runs of one repetition, and the row that they make.
class Series {
 public:
  Series(const Instance& instance, const Schedule& schedule) : instance_(instance), schedule_(schedule) {}

  void add(Sample sample);
  [[nodiscard]] size_t size() const { return runs_.size(); }

  /// Of all but the first `skipped` runs. Throws BadStamps where they come to no time at all.
  [[nodiscard]] Row row(size_t skipped) const;

 private:
  void add_times(Row& row, std::span<const Sample> runs) const;
  void add_doubts(Row& row, std::span<const Sample> runs) const;

  const Instance& instance_;
  const Schedule& schedule_;
  std::vector<Sample> runs_;  // without their timelines
  CommandTimes commands_;
  int64_t least_in_call_ns_ = INT64_MAX;
};

/// Sums up the sensors' readings during the timed runs of a row that has its rates.
void add_device_state(Row& row, std::span<const Sample> runs);

}  // namespace clbench
