// How many runs a row gets.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "measure/instance.hpp"

namespace clbench {

/// What a benchmark's warm-up found. It holds for all of its repetitions.
struct Schedule {
  size_t runs = 1;
  bool adaptive = false;  ///< `runs` is a first guess, and the noise decides
  bool heavy = false;     ///< it may take the device to its power limit
  bool settle = false;    ///< and then its first runs count only if their times hold still
  int64_t budget_ns = 0;
  bool cold = false;
  double fastest_ns = INFINITY;  ///< a run on the rested device
  int64_t wall_ns = 0;
  int64_t enqueue_ns = 0;
  int64_t least_enqueue_ns = INT64_MAX;
  int64_t unexplained_ns = INT64_MAX;  ///< the least of any run
  int64_t tick_ns = 1;
  std::string clock_fault = {};  ///< why the host's clock times it; empty where the device's does

  /// `wanted`, unless the device's clock has failed.
  [[nodiscard]] Method method(Method wanted) const { return clock_fault.empty() ? wanted : Method::by_host; }
};

/// Calls `action`. Where that finds the stamps useless, it calls it again with the schedule on the host's
/// clock.
template <class Action>
auto on_a_sound_clock(Schedule& schedule, Action action) {
  try {
    return action();
  } catch (const BadStamps& fault) {
    schedule.clock_fault = fault.what();
    return action();
  }
}

/// How many timed runs to plan, when one takes `device_ns` on the device and costs `cost_ns` in all.
size_t choose_runs(const Timing& timing, int64_t device_ns, int64_t cost_ns);

/// Warms an instance up after its first run.
Schedule warm_up(Instance& instance, const Timing& timing);

/// Follows the timed runs of one repetition. A closing run comes after those that it asks for.
class Pacer {
 public:
  explicit Pacer(const Schedule& schedule) : schedule_(schedule) {}

  /// `cost_ns` is the wall time that the run took, with all that the harness did for it.
  void add(double time_ns, int64_t cost_ns);
  bool wants_more();
  /// How many runs at the start do not count, because the device had not settled.
  [[nodiscard]] size_t unsettled() const { return unsettled_; }

 private:
  bool is_settling();

  Schedule schedule_;
  // These two start again when runs are set aside.
  std::vector<double> times_;
  int64_t spent_ns_ = 0;
  size_t unsettled_ = 0;
  std::optional<bool> moves_;  ///< known once the first runs have been watched
};

}  // namespace clbench
