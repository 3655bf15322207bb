#include "measure/ceilings.hpp"

#include <algorithm>

#include "measure/measurement.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr double kPastCeiling = 1.005;
// Reading alone can outrun a copy, but only a change of clock can outrun the arithmetic units.
constexpr double kFarPastBandwidth = 1.5;
constexpr double kFarPastArithmetic = 1.1;
// Ceilings are timed first, when the device's clocks may still be low.
constexpr double kLeastWarmUpSeconds = 0.05;
constexpr double kLongestRunNs = 1e9;
// Even a slow device does this many flops, or moves this many bytes, in that time.
constexpr double kSurelyBrief = 5e9;

Ceiling measure_ceiling(Session& session, const Case& item) {
  // A ceiling belongs to the device, so the flags that shorten a row or keep its cache warm do not apply.
  const Timing standard{.warmup_seconds = std::max(session.timing.warmup_seconds, kLeastWarmUpSeconds)};
  Instance instance(session, item);
  instance.run_first();
  const std::vector<Rate> rates = rates_of(instance.workload().work);
  if (rates.empty()) throw std::runtime_error("it counts no work");
  Schedule schedule = warm_up(instance, standard);
  const Row row = measure(instance, schedule);
  // Every percent of peak rests on this row, and nothing else shows it.
  for (const std::string& warning : row.warnings) {
    note(fmt::format("the {} ceiling is doubtful: {}", item.defines_ceiling, warning));
  }
  return {row.figures.at(rates.front().key), rates.front(), instance.workload().item_name};
}

}  // namespace

Ceilings::Ceilings(Session& session) : session_(session), cases_(all_cases({.device = &session.device})) {}

void Ceilings::measure_for(const std::vector<Selected>& selected, const Starting& starting) {
  for (const Selected& one : selected) {
    if (!one.item) continue;
    measure(one.item->ceiling, starting);
    measure(one.item->defines_ceiling, starting);
  }
}

// Of several cases that define it, the last that the device can run counts.
void Ceilings::measure(const std::string& name, const Starting& starting) {
  if (!tried_.insert(name).second) return;
  if (std::ranges::count(cases_, name, &Case::defines_ceiling) == 0) {
    note(fmt::format("no {} ceiling, because no family defines it. clbench::main links in Peak's", name));
  }
  for (auto item = cases_.rbegin(); item != cases_.rend(); ++item) {
    if (item->defines_ceiling != name) continue;
    starting(*item);
    const Outcome outcome =
        session_.attempt([&] { by_name_.emplace(name, measure_ceiling(session_, *item)); });
    if (outcome.status == Outcome::Status::failed) {
      note(fmt::format("no {} ceiling, because {} failed", name, item->name));
      failures_.emplace(item->name, Row::of(*item, outcome));
    }
    if (outcome.status != Outcome::Status::skipped) return;
  }
}

void Ceilings::require_brief(const Instance& instance, const Starting& starting) {
  const std::string& name = instance.item().ceiling;
  if (name.empty()) return;
  const Work work = instance.workload().work;
  for (const Rate& rate : kRates) {
    const double shown_brief = most_per_ns_[{name, rate.kind}] * kLongestRunNs;
    if (limited_part(work, rate) > std::max(kSurelyBrief, shown_brief)) measure(name, starting);
  }
  const double least_ns = by_name_.contains(name) ? by_name_.at(name).least_ns(work) : 0;
  if (least_ns <= kLongestRunNs) return;
  throw Excessive(
      Outcome::Excess::length,
      fmt::format("too long for the default selection: at the {} ceiling, one run takes {}. --full or "
                  "--size runs it",
                  name, format_time(least_ns)));
}

void Ceilings::learn_from(const Row& row) {
  if (row.timing_warning) return;
  for (const Rate& rate : kRates) {
    double& most = most_per_ns_[{row.item->ceiling, rate.kind}];
    most = std::max(most, limited_part(row.workload->work, rate) / row.real_ns);
  }
}

void Ceilings::compare(Row& row) const {
  const auto found = by_name_.find(row.item->ceiling);
  if (found != by_name_.end()) found->second.compare(row, static_cast<double>(session_.flush.bytes()));
}

void Ceiling::compare(Row& row, double cache_bytes) const {
  const Work& work = row.workload->work;
  if (work.*rate.amount <= 0) {
    row.warnings.push_back(fmt::format("its ceiling counts {}, and its work has none", rate.amount_key));
    return;
  }
  const double share = least_ns(work) / row.real_ns;
  row.figures["peak_percent"] = 100 * share;
  const bool binds = rate.kind != Work::Rate::bytes || row.workload->cold || work.bytes > cache_bytes;
  const bool counts_writes = row.item && row.item->ceiling == "copy";
  if (row.workload->cold && counts_writes && share > kPastCeiling && share <= kFarPastBandwidth &&
      !row.workload->host_dependent && work.bytes < cache_bytes) {
    row.remark = "over the ceiling, since a run this small ends with its last writes still in the cache";
  }
  if (binds && share > (rate.kind == Work::Rate::flops ? kFarPastArithmetic : kFarPastBandwidth)) {
    row.timing_warning = true;
    row.warnings.push_back(fmt::format(
        "{:.1f} times the measured ceiling: doubt the ceiling, the timing or the count of work", share));
  }
}

}  // namespace clbench
