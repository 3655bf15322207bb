#include "measure/ceilings.hpp"

#include "measure/measurement.hpp"
#include "measure/outcome.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr double kPastCeiling = 1.005;
// Reading alone can outrun a copy, but only a change of clock can outrun the arithmetic units.
constexpr double kFarPastBandwidth = 1.5;
constexpr double kFarPastArithmetic = 1.1;
// Ceilings are timed first, when the device's clocks may still be low.
constexpr double kLeastWarmUpSeconds = 0.05;

Ceiling measure_ceiling(Rig& rig, const Case& item) {
  // A ceiling belongs to the device, so the flags that shorten a row or keep its cache warm do not apply.
  const Timing standard{.warmup_seconds = std::max(rig.timing.warmup_seconds, kLeastWarmUpSeconds)};
  Instance instance(rig, item);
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

Ceilings measure_ceilings(Rig& rig, const std::vector<Selected>& selected, Progress& progress) {
  std::set<std::string> wanted;
  for (const Selected& one : selected) {
    if (one.item) wanted.insert({one.item->ceiling, one.item->defines_ceiling});
  }
  wanted.erase("");
  return measure_ceilings(rig, wanted, progress);
}

Ceilings measure_ceilings(Rig& rig, std::set<std::string> wanted, Progress& progress) {
  Ceilings ceilings;
  ceilings.tried = wanted;
  std::set<std::string> undefined = wanted;
  const std::vector<Case> sources = all_cases({.device = &rig.session.device});
  for (auto item = sources.rbegin(); item != sources.rend(); ++item) {
    const std::string& name = item->defines_ceiling;
    if (!wanted.contains(name)) continue;
    undefined.erase(name);
    progress.show("the " + name + " ceiling");
    const Outcome outcome =
        attempt(rig.session, [&] { ceilings.by_name.emplace(name, measure_ceiling(rig, *item)); });
    if (outcome.status == Outcome::Status::failed) {
      note(fmt::format("no {} ceiling, because {} failed: {}", name, item->name, outcome.message));
      ceilings.failed = true;
    }
    if (outcome.status != Outcome::Status::skipped) wanted.erase(name);
  }
  for (const std::string& name : undefined) {
    note(fmt::format("no {} ceiling, because no family defines it. clbench::main links in Peak's", name));
  }
  return ceilings;
}

void compare_with_ceiling(Row& row, const Ceilings& ceilings, size_t cache_bytes) {
  if (!row.identity || !row.workload) return;
  const auto found = ceilings.by_name.find(row.identity->ceiling);
  if (found == ceilings.by_name.end()) return;
  const Rate& rate = found->second.rate;
  const Work& work = row.workload->work;
  if (work.*rate.amount <= 0) {
    row.warnings.push_back(fmt::format("its ceiling counts {}, and its work has none", rate.amount_key));
    return;
  }
  const double share = found->second.least_ns(work) / row.real_ns;
  row.figures["peak_percent"] = 100 * share;
  const bool binds =
      rate.kind != Work::Rate::bytes || row.workload->cold || work.bytes > static_cast<double>(cache_bytes);
  if (row.workload->cold && rate.kind == Work::Rate::bytes && share > kPastCeiling &&
      share <= kFarPastBandwidth && !row.workload->host_dependent &&
      work.bytes < static_cast<double>(cache_bytes)) {
    row.remark = "over the ceiling, since a run this small ends with its last writes still in the cache";
  }
  if (binds && share > (rate.kind == Work::Rate::flops ? kFarPastArithmetic : kFarPastBandwidth)) {
    row.warnings.push_back(fmt::format(
        "{:.1f} times the measured ceiling: doubt the ceiling, the timing or the count of work", share));
  }
}

}  // namespace clbench
