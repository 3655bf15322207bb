#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "measure/instance.hpp"
#include "measure/selection.hpp"

namespace clbench {

/// The part of `work` that a ceiling of this rate limits.
inline double limited_part(const Work& work, const Rate& rate) {
  return work.*rate.amount * work.ceiling_share;
}

struct Ceiling {
  double value;
  Rate rate;
  std::string item_name = {};

  /// The time that this ceiling allows for the part of `work` that it limits.
  [[nodiscard]] double least_ns(const Work& work) const {
    return limited_part(work, rate) * rate.per_nanosecond / value;
  }

  /// Adds peak_percent to a measured row, and a warning where it is far past what the device can do. Data of
  /// up to `cache_bytes` may rightly beat the memory's bandwidth, unless the row is cold.
  void compare(Row& row, double cache_bytes) const;
};

/// The device's ceilings, each measured at most once by running the case that defines it.
class Ceilings {
 public:
  /// Hears of each such case before it runs.
  using Starting = std::function<void(const Case&)>;

  explicit Ceilings(Session& session);

  /// Measures those that these benchmarks refer to.
  void measure_for(const std::vector<Selected>& selected, const Starting& starting);
  [[nodiscard]] const std::map<std::string, Ceiling>& by_name() const { return by_name_; }
  /// The row of each defining case that failed, by its name.
  [[nodiscard]] const std::map<std::string, Row>& failures() const { return failures_; }

  /// Compares a measured row with its ceiling, if there is one.
  void compare(Row& row) const;

  /// Skips a case of which one run would take over a second even at the rate of its ceiling. A long launch
  /// freezes a desktop, and some drivers reset the device after a few seconds of it.
  void require_brief(const Instance& instance, const Starting& starting);
  /// A ceiling is at least the rate of a row under it, which often spares `require_brief` measuring it.
  void learn_from(const Row& row);

 private:
  void measure(const std::string& name, const Starting& starting);

  Session& session_;
  std::vector<Case> cases_;
  std::set<std::string> tried_ = {""};
  std::map<std::string, Ceiling> by_name_;
  std::map<std::string, Row> failures_;
  std::map<std::pair<std::string, Work::Rate>, double> most_per_ns_;  ///< of any row, by its ceiling
};

}  // namespace clbench
