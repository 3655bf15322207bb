#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "measure/command_times.hpp"
#include "measure/pacing.hpp"

namespace clbench {

/// The timed runs of one repetition, and the row that they make.
class Series {
 public:
  Series(const Instance& instance, const Schedule& schedule) : instance_(instance), schedule_(schedule) {}

  /// `cpu_ns` and `cost_ns` are the host's processor time and wall time, with all that the harness did.
  void add(const Sample& sample, int64_t cpu_ns, int64_t cost_ns);

  [[nodiscard]] size_t size() const { return runs_.size(); }

  /// Of all but the first `skipped` runs. Throws BadStamps where they come to no time at all.
  [[nodiscard]] Row row(size_t skipped) const;

 private:
  struct Figures {
    std::string enqueued;
    double time_ns;
    double host_share;
    double cpu_ns;
    int64_t cost_ns;
    Fixture::Counters counters;
    std::optional<Reading> reading;
  };

  void add_times(Row& row, std::span<const Figures> runs) const;
  void add_doubts(Row& row, std::span<const Figures> runs) const;

  const Instance& instance_;
  const Schedule& schedule_;
  std::vector<Figures> runs_;
  CommandTimes commands_;
  std::string too_long_;
  int64_t least_unexplained_ns_ = INT64_MAX;
  int64_t least_in_call_ns_ = INT64_MAX;
};

}  // namespace clbench
