#include "measure/measurement.hpp"

#include <algorithm>
#include <cmath>

#include "support/clock.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr double kDefaultSeconds = 0.1;
constexpr double kDefaultBudgetSeconds = 0.5;
constexpr double kMostDefaultRuns = 200;
constexpr double kFewestRuns = 5;
constexpr size_t kWarmUpRuns = 3;
constexpr double kHostBoundShare = 0.05;
constexpr double kFarPastCeiling = 1.5;

double budget_seconds(const Options& options) {
  // Someone who asks for a minimum time expects to wait for it, and a run costs more than its device time.
  return options.budget_seconds.value_or(
      std::max(kDefaultBudgetSeconds, 10 * options.min_seconds.value_or(0)));
}

double median(const std::vector<double>& values) { return quantile(values, 0.5); }

// The two clocks tick at slightly different rates, and the device's may be coarse.
bool exceeds_wall_clock(const Sample& sample) {
  return sample.device_ns > sample.wall_ns + sample.wall_ns / 50 + 2000;
}

}  // namespace

double quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(position);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   position - static_cast<double>(below));
}

size_t choose_runs(const Options& options, int64_t device_ns, int64_t cost_ns) {
  if (options.iterations != 0) return options.iterations;
  const auto runs_in = [](double seconds, int64_t each_ns) {
    return seconds * 1e9 / static_cast<double>(std::max<int64_t>(each_ns, 1));
  };
  double wanted = std::ceil(runs_in(options.min_seconds.value_or(kDefaultSeconds), device_ns));
  if (!options.min_seconds) wanted = std::clamp(wanted, kFewestRuns, kMostDefaultRuns);
  return static_cast<size_t>(std::max(1.0, std::min(wanted, runs_in(budget_seconds(options), cost_ns))));
}

Schedule warm_up(Instance& instance, const Options& options) {
  Schedule schedule;
  schedule.cold = options.cache == "cold" && instance.work().bytes > 0;
  std::vector<double> wall;
  std::vector<double> enqueue;
  std::vector<double> device;
  std::vector<double> cost;
  const int64_t start = now_ns();
  const auto wants_more = [&] {
    const int64_t spent = now_ns() - start;
    return spent < to_ns(options.warmup_seconds) ||
           (wall.size() < kWarmUpRuns && spent < to_ns(budget_seconds(options)));
  };
  do {
    const int64_t before = now_ns();
    const Sample sample = instance.run_bare(schedule.cold);
    cost.push_back(static_cast<double>(now_ns() - before));
    wall.push_back(static_cast<double>(sample.wall_ns));
    enqueue.push_back(static_cast<double>(sample.enqueue_ns));
    device.push_back(static_cast<double>(std::min(sample.device_ns, sample.wall_ns)));
  } while (wants_more());

  schedule.wall_ns = std::llround(median(wall));
  schedule.enqueue_ns = std::llround(median(enqueue));
  schedule.runs = choose_runs(options, std::llround(median(device)),
                              std::llround(median(cost)) + Stopwatch::delay_for(schedule.enqueue_ns));
  return schedule;
}

Measurement measure(Instance& instance, const Case& item, const Schedule& schedule) {
  std::vector<double> times;
  std::vector<double> host_shares;
  std::vector<double> overlaps;
  std::vector<double> idles;
  Measurement result;
  for (size_t i = 0; i < schedule.runs; ++i) {
    const Sample sample = instance.run_delayed(schedule.cold, schedule.enqueue_ns);
    times.push_back(static_cast<double>(sample.device_ns));
    host_shares.push_back(static_cast<double>(sample.host_wait_ns) / std::max(times.back(), 1.0));
    if (exceeds_wall_clock(sample) && result.warnings.empty()) {
      result.warnings.push_back(fmt::format("a device time of {} exceeds the wall clock's {}",
                                            format_time(times.back()),
                                            format_time(static_cast<double>(sample.wall_ns))));
    }
    if (item.reports_overlap) {
      const Occupancy shares = occupancy(sample.timeline);
      overlaps.push_back(shares.overlap_percent);
      idles.push_back(shares.idle_percent);
    }
  }

  result.median_ns = median(times);
  if (result.median_ns < 1) throw std::runtime_error("the device's timer is too coarse: it reports 0 ns");
  if (const double share = median(host_shares); share > kHostBoundShare && !item.includes_host) {
    result.warnings.push_back(
        fmt::format("host-bound: the device waited for the host for {:.0f}% of the run", 100 * share));
  }
  const Work work = instance.work();
  result.rate = (work.bytes > 0 ? work.bytes : work.flops) / result.median_ns;
  if (work.bytes > 0) result.counters["GB/s"] = work.bytes / result.median_ns;
  if (work.flops > 0) result.counters["GFLOPS"] = work.flops / result.median_ns;
  if (times.size() > 1) {
    result.counters["noise_percent"] =
        100 * (quantile(times, 0.75) - quantile(times, 0.25)) / result.median_ns;
  }
  result.counters["wall_ns"] = static_cast<double>(schedule.wall_ns);
  result.counters["setup_ns"] = static_cast<double>(instance.setup_ns());
  if (item.reports_overlap) {
    result.counters["overlap_percent"] = median(overlaps);
    result.counters["idle_percent"] = median(idles);
  }
  return result;
}

void compare_with_ceiling(Measurement& measurement, const Work& work, double ceiling, bool binds) {
  const double share = measurement.rate * work.ceiling_share / ceiling;
  measurement.counters["peak_percent"] = 100 * share;
  if (binds && share > kFarPastCeiling) {
    measurement.warnings.push_back(
        fmt::format("{:.1f} times the measured ceiling: doubt the timing or the count of work", share));
  }
}

}  // namespace clbench
