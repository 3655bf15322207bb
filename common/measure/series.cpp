#include "measure/series.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "support/clock.hpp"
#include "support/statistics.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr double kHostBoundShare = 0.05;
constexpr double kFewTicks = 20;
// No driver needs this long to start a run and report its end, or to enqueue a call, in every single run.
constexpr double kLongWaitNs = 1e6;

// A power sensor moves about ten times a second, so at first it still tells of what came before the row.
constexpr int64_t kPowerLagNs = to_ns(0.25);
constexpr int64_t kShortestForPowerNs = to_ns(0.5);
// Below this, the power is largely that of flushing, restoring and waiting.
constexpr double kBusyShare = 0.8;
// A reason that shows in fewer of the readings than this is left over from the row before.
constexpr double kThrottledShare = 0.25;

std::vector<size_t> sides_of(const cl::NDRange& range) {
  return {range.get(), range.get() + range.dimensions()};
}

size_t volume(const std::vector<size_t>& sides) {
  return sides.empty() ? 0 : std::reduce(sides.begin(), sides.end(), size_t{1}, std::multiplies());
}

}  // namespace

void CommandTimes::add(const Timeline& timeline) {
  for (const Span& span : timeline) {
    const auto local = sides_of(span.grid.local);
    const auto [place, is_new] =
        indexes_.try_emplace({span.name, span.code ? span.code->hash : "", local}, entries_.size());
    if (is_new) {
      CommandTime& command = entries_.emplace_back().command;
      command.name = span.name;
      command.local = local;
      if (span.code) command.code = *span.code;
    }
    Entry& entry = entries_[place->second];
    if (auto global = sides_of(span.grid.global); volume(global) > volume(entry.command.global)) {
      entry.command.global = std::move(global);
    }
    Tally& tally = entry.by_run[runs_];
    ++tally.count;
    tally.total_ns += static_cast<double>(span.end - span.start);
  }
  ++runs_;
}

std::vector<CommandTime> CommandTimes::medians(size_t skipped) const {
  std::vector<CommandTime> commands;
  for (const Entry& entry : entries_) {
    CommandTime command = entry.command;
    std::vector<double> means;
    size_t launches = 0;
    for (const auto& [run, tally] : entry.by_run) {
      if (run < skipped) continue;
      means.push_back(tally.total_ns / static_cast<double>(tally.count));
      launches += tally.count;
    }
    if (means.empty()) continue;
    const size_t runs = runs_ - skipped;
    command.count = std::max<size_t>((launches + runs / 2) / runs, 1);
    command.time_ns = median(means);
    commands.push_back(std::move(command));
  }
  return commands;
}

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

void add_device_state(Row& row, std::span<const Sample> runs) {
  std::vector<double> clocks;
  std::vector<double> powers;
  std::map<std::string, double> throttled;
  double throttle_readings = 0;
  int64_t elapsed_ns = 0;
  int64_t busy_ns = 0;
  for (const Sample& run : runs) {
    const Reading& reading = run.reading;
    if (reading.clock_mhz) clocks.push_back(*reading.clock_mhz);
    if (reading.power_w && elapsed_ns >= kPowerLagNs) powers.push_back(*reading.power_w);
    if (reading.throttle) ++throttle_readings;
    for (const std::string& reason : reading.throttle.value_or(std::set<std::string>())) ++throttled[reason];
    elapsed_ns += run.cost_ns;
    busy_ns += run.time_ns;
  }

  if (!clocks.empty()) row.figures["clock_mhz"] = median(clocks);
  if (throttle_readings != 0) row.throttle.emplace();
  for (const auto& [reason, count] : throttled) {
    if (count >= kThrottledShare * throttle_readings)
      *row.throttle += (row.throttle->empty() ? "" : " ") + reason;
  }
  if (powers.empty() || elapsed_ns - runs.back().cost_ns < kShortestForPowerNs) return;
  const double watts = row.figures["power_w"] = median(powers);
  if (static_cast<double>(busy_ns) < kBusyShare * static_cast<double>(elapsed_ns) || watts <= 0) return;
  for (const Rate& rate : kRates) {
    if (row.figures.contains(rate.key))
      row.figures[std::string(rate.key) + "/W"] = row.figures[rate.key] / watts;
  }
}

}  // namespace clbench
