#include "measure/pacing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "support/clock.hpp"
#include "support/statistics.hpp"

namespace clbench {
namespace {

constexpr double kDefaultSeconds = 0.1;
constexpr double kDefaultBudgetSeconds = 0.5;
constexpr double kMostDefaultRuns = 200;
constexpr double kFewestRuns = 5;
constexpr size_t kWarmUpRuns = 3;
// Of the budget. Runs that keep the device busy for this long need no more, while a first run that is slow
// because the driver compiles says nothing of the next.
constexpr double kWarmUpShare = 0.25;

// Standard errors of the median, as shares of it. Past the first, more runs gain nothing, since processes
// differ by more. Above the second, a row gets up to twice the runs that were planned.
constexpr double kQuietError = 0.0005;
constexpr double kNoisyError = 0.01;
constexpr size_t kRunsToTrustNoise = 30;
// A change from the first third of the runs to the last that is past both of these is a trend.
constexpr double kTrendShare = 0.01;
constexpr double kTrendErrors = 3;

// A card at its power limit lowers its clock within a tenth of a second. From then on its speed swings by up
// to a fifth, once a second, so only a whole swing gives the same figure each time.
constexpr int64_t kWatchNs = to_ns(0.3);
constexpr int64_t kSwingNs = to_ns(1);
constexpr double kSlowedShare = 0.02;  // over the fastest run
// A device that rests for longer than this share of the time stays within its limit.
constexpr double kRestShare = 0.4;

double budget_seconds(const Timing& timing) {
  // Someone who asks for a minimum time expects to wait for it, and a run costs more than its device time.
  return timing.budget_seconds.value_or(std::max(kDefaultBudgetSeconds, 10 * timing.min_seconds.value_or(0)));
}

bool has_trend(const std::vector<double>& times, double errors) {
  const auto third = std::max<std::ptrdiff_t>(std::ssize(times) / 3, 1);
  const std::vector early(times.begin(), times.begin() + third);
  const std::vector late(times.end() - third, times.end());
  return std::abs(median(late) - median(early)) >
         std::max(kTrendShare * median(late),
                  errors * std::hypot(error_of_median(early), error_of_median(late)));
}

}  // namespace

size_t choose_runs(const Timing& timing, int64_t device_ns, int64_t cost_ns) {
  if (timing.iterations != 0) return timing.iterations;
  const auto runs_in = [](double seconds, int64_t each_ns) {
    return seconds * 1e9 / static_cast<double>(std::max<int64_t>(each_ns, 1));
  };
  double wanted = std::ceil(runs_in(timing.min_seconds.value_or(kDefaultSeconds), device_ns));
  if (!timing.min_seconds) wanted = std::clamp(wanted, kFewestRuns, kMostDefaultRuns);
  return static_cast<size_t>(std::max(1.0, std::min(wanted, runs_in(budget_seconds(timing), cost_ns))));
}

Schedule warm_up(Instance& instance, const Timing& timing) {
  const Workload load = instance.workload();
  Schedule schedule{.adaptive = timing.iterations == 0 && !timing.min_seconds,
                    .budget_ns = to_ns(budget_seconds(timing)),
                    .cold = timing.cold && is_flushed(load.work),
                    .tick_ns = instance.clock().tick_ns,
                    .clock_fault = instance.clock().fault};
  std::vector<double> wall;
  std::vector<double> enqueue;
  std::vector<double> device;
  std::vector<double> cost;
  const int64_t start = now_ns();
  const auto wants_more = [&] {
    const int64_t spent = now_ns() - start;
    const bool is_warm =
        std::reduce(device.begin(), device.end()) > kWarmUpShare * static_cast<double>(schedule.budget_ns);
    return spent < to_ns(timing.warmup_seconds) ||
           (wall.size() < kWarmUpRuns && spent < schedule.budget_ns && !is_warm);
  };
  do {
    const Sample sample = on_a_sound_clock(
        schedule, [&] { return instance.run(schedule.method(Method::bare), schedule.cold); });
    schedule.least_enqueue_ns = std::min(schedule.least_enqueue_ns, sample.enqueue_ns);
    schedule.unexplained_ns = std::min(schedule.unexplained_ns, sample.unexplained_ns);
    cost.push_back(static_cast<double>(sample.cost_ns));
    wall.push_back(static_cast<double>(sample.wall_ns));
    enqueue.push_back(static_cast<double>(sample.enqueue_ns));
    device.push_back(static_cast<double>(std::min(sample.time_ns, sample.wall_ns)));
  } while (wants_more());

  schedule.fastest_ns = std::ranges::min(device);
  schedule.wall_ns = std::llround(median(wall));
  schedule.enqueue_ns = std::llround(median(enqueue));
  const int64_t cost_ns = std::llround(median(cost)) + Stopwatch::delay_for(schedule.enqueue_ns);
  schedule.runs = choose_runs(timing, std::llround(median(device)), cost_ns);
  schedule.heavy = !instance.device().is_cpu() && load.work.flops > 0 && !load.host_dependent &&
                   median(device) > (1 - kRestShare) * static_cast<double>(cost_ns);
  schedule.settle = schedule.heavy && timing.settle;
  return schedule;
}

void Pacer::add(double time_ns, int64_t cost_ns) {
  times_.push_back(time_ns);
  spent_ns_ += cost_ns;
}

// Watches the first runs. If their times move, they are set aside, and a whole swing is timed.
bool Pacer::is_settling() {
  if (!schedule_.settle) return false;
  if (!moves_.has_value()) {
    if (spent_ns_ < kWatchNs || times_.size() < 2) return true;
    const double fastest = std::min(schedule_.fastest_ns, std::ranges::min(times_));
    // The scatter may be the throttling itself, so it is no excuse for a trend.
    moves_ = median(times_) > (1 + kSlowedShare) * fastest || has_trend(times_, 0);
    if (*moves_ || !schedule_.adaptive) {  // a fixed number of runs starts only now
      unsettled_ = std::exchange(times_, {}).size();
      spent_ns_ = 0;
    }
  }
  return *moves_ && schedule_.adaptive && spent_ns_ < kSwingNs;
}

bool Pacer::wants_more() {
  if (is_settling()) return true;
  const size_t with_closing = times_.size() + 1;
  const bool planned = with_closing < schedule_.runs;
  if (!schedule_.adaptive || times_.size() < 2) return planned;
  // A coarse timer gives many equal times, which hide an error of up to half a tick in each.
  const double rounding = static_cast<double>(schedule_.tick_ns - 1) / 2 / std::sqrt(times_.size());
  const double error = std::max(error_of_median(times_), rounding) / std::max(median(times_), 1.0);
  // A heavy row looks quiet between two steps of the device's clock.
  if (planned) return schedule_.heavy || with_closing < kRunsToTrustNoise || error > kQuietError;
  // More runs average out noise, but they would only follow a trend further.
  const bool affordable = spent_ns_ + 2 * spent_ns_ / std::ssize(times_) <= schedule_.budget_ns;
  return error > kNoisyError && with_closing < 2 * schedule_.runs && affordable &&
         !has_trend(times_, kTrendErrors);
}

}  // namespace clbench
