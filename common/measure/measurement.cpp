#include "measure/measurement.hpp"

#include <algorithm>

#include "measure/command_times.hpp"
#include "support/clock.hpp"
#include "support/statistics.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr double kHostBoundShare = 0.05;
// Where an array lies in memory changes its speed by a few percent, so a process tries several places.
constexpr size_t kRunsInOnePlace = 5;
// An audit changes what a warm cache holds. Too few runs follow one to move the median.
constexpr size_t kWarmRunsForEachAudit = 8;

// The two clocks tick at slightly different rates, and the device's may be coarse.
bool exceeds_wall_clock(const Sample& sample) {
  return sample.device_ns > sample.wall_ns + sample.wall_ns / 50 + 2000;
}

// The figures of each timed run.
class Series {
 public:
  explicit Series(Instance& instance) : instance_(instance) {}

  void add(const Sample& sample, int64_t cpu_ns) {
    const auto time = static_cast<double>(sample.device_ns);
    runs_.push_back({time, static_cast<double>(sample.host_wait_ns) / std::max(time, 1.0),
                     static_cast<double>(cpu_ns), instance_.counters(sample.timeline)});
    commands_.add(sample.timeline);
    if (exceeds_wall_clock(sample) && warnings_.empty()) {
      warnings_.push_back(fmt::format("a device time of {} exceeds the wall clock's {}", format_time(time),
                                      format_time(static_cast<double>(sample.wall_ns))));
    }
  }

  [[nodiscard]] size_t size() const { return runs_.size(); }
  [[nodiscard]] int64_t latest_ns() const { return runs_.empty() ? 0 : std::llround(runs_.back().device_ns); }

  // Of all but the first `skipped` runs.
  [[nodiscard]] Row row(size_t skipped) const {
    Row row = Row::of(instance_.item());
    std::vector<double> times;
    std::vector<double> host_shares;
    std::map<std::string, std::vector<double>> counters;
    const auto counted = std::span(runs_).subspan(skipped);
    for (const Figures& run : counted) {
      times.push_back(run.device_ns);
      host_shares.push_back(run.host_share);
      row.cpu_ns += run.cpu_ns / static_cast<double>(counted.size());
      for (const auto& [name, value] : run.counters) {
        if (std::isfinite(value)) counters[name].push_back(value);
      }
    }
    row.iterations = std::ssize(times);
    row.real_ns = median(times);
    if (row.real_ns < 1) throw std::runtime_error("the device's timer is too coarse: it reports 0 ns");
    for (const double fraction : {0.0, 0.25, 0.5, 0.75, 1.0})
      row.quantiles_ns.push_back(quantile(times, fraction));
    if (times.size() > 1) {
      row.figures["noise_percent"] = 100 * (row.quantiles_ns[3] - row.quantiles_ns[1]) / row.real_ns;
    }
    for (const auto& [name, values] : counters) row.counters[name].value = median(values);
    row.commands = commands_.medians(skipped);
    row.warnings = warnings_;
    if (const double share = median(host_shares);
        share > kHostBoundShare && !instance_.item().includes_host) {
      row.warnings.push_back(
          fmt::format("host-bound: the device waited for the host for {:.0f}% of the run", 100 * share));
    }
    row.workload = instance_.workload();
    row.workload->host_dependent |= median(host_shares) > kHostBoundShare;
    return row;
  }

 private:
  struct Figures {
    double device_ns;
    double host_share;
    double cpu_ns;
    Fixture::Counters counters;
  };

  Instance& instance_;
  std::vector<Figures> runs_;
  CommandTimes commands_;
  std::vector<std::string> warnings_;
};

Row time_runs(Instance& instance, const Schedule& schedule, Turns* turns) {
  Series series(instance);
  // In turns, the closing run has no partner on the other side, so it does not count.
  Schedule paced = schedule;
  if (turns != nullptr) ++paced.runs;
  Pacer pacer(paced);
  Audit* const audit = instance.audit();
  const auto time_one = [&] {
    const int64_t before = now_ns();
    const int64_t cpu_before = thread_cpu_ns();
    const Sample sample = instance.run_delayed(schedule.cold, schedule.enqueue_ns);
    series.add(sample, thread_cpu_ns() - cpu_before);
    pacer.add(static_cast<double>(sample.device_ns), now_ns() - before);
  };
  const auto audit_latest = [&] {
    audit->check_outputs(series.size() == 0 ? "a later run" : fmt::format("timed run {}", series.size()));
  };

  const auto goes_on = [&] {
    const bool wanted = pacer.wants_more();
    return turns == nullptr ? wanted : turns->await_run(wanted, series.latest_ns());
  };
  while (goes_on()) {
    const size_t done = series.size();
    const bool harmless = schedule.cold || done % kWarmRunsForEachAudit == 0;
    if (done != 0 && audit != nullptr && harmless && audit->can_afford_more()) audit_latest();
    if (done != 0 && turns != nullptr && done % kRunsInOnePlace == 0) instance.renew_arrays();
    time_one();
  }
  if (audit != nullptr) {
    audit_latest();
    audit->spoil_outputs();
  }
  if (turns == nullptr || series.size() == 0) {
    time_one();
  } else if (audit != nullptr) {
    instance.run_bare(false);
  }
  if (audit != nullptr) audit->check_last_run();
  // In turns, both sides must keep the same stretch of time.
  return series.row(turns == nullptr ? pacer.unsettled() : 0);
}

}  // namespace

Row measure(Instance& instance, const Schedule& schedule, Turns* turns) {
  Row row = time_runs(instance, schedule, turns);
  const Work work = instance.workload().work;
  for (const Rate& rate : rates_of(work)) {
    row.figures[rate.key] = work.*rate.amount * rate.per_nanosecond / row.real_ns;
  }
  row.figures["wall_ns"] = static_cast<double>(schedule.wall_ns);
  row.figures["setup_ns"] = static_cast<double>(instance.setup_ns());
  row.label = instance.label();
  row.verified = instance.verified();
  if (instance.audit() != nullptr && !instance.verified()) row.warnings.emplace_back(kUnchecked);
  return row;
}

}  // namespace clbench
