#include "measure/series.hpp"

#include <algorithm>
#include <set>

#include "support/statistics.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr double kHostBoundShare = 0.05;
constexpr double kFewTicks = 20;
// No driver needs this long to start a run and report its end, or to enqueue a call, in every single run.
constexpr double kLongWaitNs = 1e6;

}  // namespace

void Series::add(Sample sample) {
  const Timeline timeline = std::exchange(sample.timeline, {});
  commands_.add(timeline);
  const bool calls = std::ranges::all_of(timeline, [](const Span& span) { return span.closed != 0; });
  least_in_call_ns_ = std::min(least_in_call_ns_, calls ? sample.enqueue_ns : 0);
  runs_.push_back(std::move(sample));
}

Row Series::row(size_t skipped) const {
  const auto runs = std::span(runs_).subspan(skipped);
  Row row = Row::of(instance_.item());
  row.workload = instance_.workload();
  row.clock = schedule_.clock_fault.empty() ? "device" : "host";
  add_times(row, runs);
  row.add_rates();
  row.commands = commands_.medians(skipped);
  add_doubts(row, runs);
  row.timing_warning = !row.warnings.empty();

  std::map<std::string, std::vector<double>> counters;
  for (const Sample& run : runs) {
    for (const auto& [name, value] : run.counters) {
      if (std::isfinite(value)) counters[name].push_back(value);
    }
  }
  for (const auto& [name, values] : counters) row.counters[name].value = median(values);
  add_device_state(row, runs);
  return row;
}

void Series::add_times(Row& row, std::span<const Sample> runs) const {
  std::vector<double> times;
  std::map<std::string, std::vector<double>> by_kind;
  const auto count = static_cast<double>(runs.size());
  std::set<std::string> hashes;
  for (const Sample& run : runs) hashes.insert(run.enqueued.hash);
  // An argument that changes with every run, such as a step's number, makes no kinds.
  const bool hashes_recur = 2 * hashes.size() <= runs.size();
  for (const Sample& run : runs) {
    const double time = times.emplace_back(run.time_ns);
    by_kind[hashes_recur ? run.enqueued.hash : std::to_string(run.enqueued.commands)].push_back(time);
    row.cpu_ns += static_cast<double>(run.cpu_ns) / count;
    row.figures["mean_ns"] += time / count;
  }
  row.iterations = std::ssize(times);
  // One median would hide the rarer kind of run, however slow it is.
  for (const auto& [enqueued, own] : by_kind) {
    row.real_ns += typical_time(own, row.clock == "host" ? 1 : schedule_.tick_ns) *
                   (static_cast<double>(own.size()) / count);
  }
  if (by_kind.size() > 1) row.remark = "an average, since its runs enqueue different commands";
  if (row.real_ns < 1) throw BadStamps("the device's timer is too coarse: it reports 0 ns");
  for (const double fraction : {0.0, 0.25, 0.5, 0.75, 1.0})
    row.quantiles_ns.push_back(quantile(times, fraction));
  if (times.size() > 1) {
    row.figures["noise_percent"] = 100 * (row.quantiles_ns[3] - row.quantiles_ns[1]) / row.real_ns;
  }
}

void Series::add_doubts(Row& row, std::span<const Sample> runs) const {
  auto& warnings = row.warnings;
  if (row.clock == "host") {
    warnings.push_back("timed by the host's clock, launch included, because " + schedule_.clock_fault);
    row.workload->host_dependent = true;
    return;
  }
  // The two clocks tick at slightly different rates, and the device's may be coarse.
  const auto too_long = std::ranges::find_if(runs, [&](const Sample& run) {
    return run.time_ns > run.wall_ns + run.wall_ns / 50 + std::max<int64_t>(2000, 2 * schedule_.tick_ns);
  });
  if (too_long != runs.end()) {
    warnings.push_back(fmt::format("a device time of {} exceeds the wall clock's {}",
                                   format_time(static_cast<double>(too_long->time_ns)),
                                   format_time(static_cast<double>(too_long->wall_ns))));
  }

  std::vector<double> host_shares;
  int64_t least_unexplained_ns = schedule_.unexplained_ns;
  for (const Sample& run : runs) {
    host_shares.push_back(static_cast<double>(run.host_wait_ns) /
                          std::max(static_cast<double>(run.time_ns), 1.0));
    least_unexplained_ns = std::min(least_unexplained_ns, run.unexplained_ns);
  }
  const double share = median(host_shares);
  row.workload->host_dependent |= share > kHostBoundShare;
  if (share > kHostBoundShare && !instance_.item().includes_host) {
    warnings.push_back(
        fmt::format("host-bound: the device waited for the host for {:.0f}% of the run", 100 * share));
  }

  const auto unexplained = static_cast<double>(least_unexplained_ns);
  const auto in_call = static_cast<double>(std::min(least_in_call_ns_, schedule_.least_enqueue_ns));
  if (unexplained > std::max(kLongWaitNs, row.real_ns)) {
    warnings.push_back(
        fmt::format("far below the wall clock: every run ended {} or more after its last stamp",
                    format_time(unexplained)));
  } else if (in_call > std::max(kLongWaitNs, 10 * row.real_ns)) {
    warnings.push_back(
        fmt::format("far below the wall clock: every call took {} or more. Does the library use a "
                    "queue of its own?",
                    format_time(in_call)));
  }
  if (const double ticks = row.real_ns / static_cast<double>(schedule_.tick_ns);
      ticks < kFewTicks && schedule_.tick_ns > 1) {
    warnings.push_back(fmt::format("a run spans only {:.1f} ticks of the device's timer", ticks));
  }
}

}  // namespace clbench
