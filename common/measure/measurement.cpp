#include "measure/measurement.hpp"

#include "measure/series.hpp"

namespace clbench {
namespace {

// Where an array lies in memory changes its speed by a few percent, so a process tries several places.
constexpr size_t kRunsInOnePlace = 5;
// An audit changes what a warm cache holds. Too few runs follow one to move the median.
constexpr size_t kWarmRunsForEachAudit = 8;

Row time_runs(Instance& instance, const Schedule& schedule, const Turns& turns, bool last_repetition) {
  Series series(instance, schedule);
  // In turns, the closing run has no partner on the other side, so it does not count.
  Schedule paced = schedule;
  if (turns != nullptr) ++paced.runs;
  Pacer pacer(paced);
  Audit* const audit = instance.audit();
  const auto time_one = [&] {
    Sample sample = instance.run(schedule.method(Method::delayed), schedule.cold, schedule.enqueue_ns);
    pacer.add(static_cast<double>(sample.time_ns), sample.cost_ns);
    series.add(std::move(sample));
  };
  const auto audit_latest = [&] {
    audit->check_outputs(series.size() == 0 ? "a later run" : fmt::format("timed run {}", series.size()));
  };

  const auto goes_on = [&] {
    const bool wanted = pacer.wants_more();
    return turns == nullptr ? wanted : turns(wanted);
  };
  while (goes_on()) {
    const size_t done = series.size();
    const bool harmless = schedule.cold || done % kWarmRunsForEachAudit == 0;
    if (done != 0 && audit != nullptr && harmless && audit->can_afford_more()) audit_latest();
    if (done != 0 && turns != nullptr && done % kRunsInOnePlace == 0) instance.renew_arrays();
    time_one();
  }
  const bool spoils = audit != nullptr && (last_repetition || audit->can_afford_closing());
  if (spoils) {
    audit_latest();
    audit->spoil_outputs();
  }
  if (turns == nullptr || series.size() == 0) {
    time_one();
  } else if (spoils) {
    instance.run(Method::by_host);
  }
  if (spoils) {
    audit->check_last_run();
  } else if (audit != nullptr) {
    audit_latest();
  }
  // In turns, both sides must keep the same stretch of time.
  return series.row(turns == nullptr ? pacer.unsettled() : 0);
}

}  // namespace

Row measure(Instance& instance, Schedule& schedule, Turns turns, bool last_repetition) {
  // The other side has had its turns by the time that a second try could start.
  Row row = on_a_sound_clock(schedule, [&] {
    return time_runs(instance, schedule, std::exchange(turns, nullptr), last_repetition);
  });
  row.figures["wall_ns"] = static_cast<double>(schedule.wall_ns);
  row.figures["setup_ns"] = static_cast<double>(instance.setup_ns());
  row.label = instance.label();
  row.verified = instance.verified();
  if (instance.audit() != nullptr && !instance.verified()) row.warnings.emplace_back(kUnchecked);
  return row;
}

}  // namespace clbench
