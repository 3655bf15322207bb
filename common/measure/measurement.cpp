#include "measure/measurement.hpp"

#include "measure/series.hpp"
#include "measure/simulator.hpp"

namespace clbench {
namespace {

// Where an array lies in memory changes its speed by a few percent, so a process tries several places.
constexpr size_t kRunsInOnePlace = 5;
// An audit changes what a warm cache holds. Too few runs follow one to move the median.
constexpr size_t kWarmRunsForEachAudit = 8;
// Each takes about a second.
constexpr size_t kMostSimulatedLaunches = 32;

Row time_runs(Instance& instance, const Schedule& schedule, const Turns& turns, bool last_repetition) {
  Series series(instance, schedule);
  // In turns, the closing run has no partner in the other process, so it does not count.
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
  // In turns, both processes must keep the same stretch of time.
  return series.row(turns == nullptr ? pacer.unsettled() : 0);
}

const Unit& unit_of(const Kernel& kernel, const Instance& instance) {
  const cl::Program handle = kernel.handle().getInfo<CL_KERNEL_PROGRAM>();
  for (const Program* program : instance.programs()) {
    if (program->handle() == handle()) return program->unit;
  }
  throw NotSimulated("the harness did not compile it");
}

void require_launches(const Instance& instance) {
  if (instance.item().emulated) throw NotSimulated("it stands in for instructions that Oclgrind lacks");
  if (instance.item().role == Case::Role::ceiling)
    throw NotSimulated("it measures a device, whose record is the simulator's input");
  const Enqueued& first = instance.first_run();
  if (!first.other.empty())
    throw NotSimulated(fmt::format("{} is a transfer, a library call or plain OpenCL", first.other));
  if (first.commands > kMostSimulatedLaunches)
    throw NotSimulated(
        fmt::format("it has {} launches, and the limit is {}", first.commands, kMostSimulatedLaunches));
}

void add_estimates(Row& row, Session& session, Instance& instance) {
  require_launches(instance);
  Timeline timeline;
  Simulator::Estimate longest;
  std::string refusal;
  const auto estimate = [&](const Run& run, const Kernel& kernel, const Grid& grid, auto arguments) {
    if (!refusal.empty()) return;
    for (const Queue* queue : run.queues()) queue->handle.finish();
    try {
      const Simulator::Estimate own =
          session.timing.simulator->estimate(unit_of(kernel, instance), kernel, grid, arguments,
                                             session.queue, row.workload->cold && timeline.empty());
      timeline.push_back({.end = static_cast<uint64_t>(own.time_ns),
                          .name = kernel.name(),
                          .code = kernel.code(),
                          .grid = grid});
      row.real_ns += own.time_ns;
      if (own.time_ns > longest.time_ns) longest = own;
    } catch (const NotSimulated& reason) {  // the fixture must still enqueue the rest, for its results
      refusal = fmt::format("kernel {}: {}", kernel.name(), reason.what());
    }
  };
  instance.run_last(estimate);
  if (!refusal.empty()) throw NotSimulated(refusal);
  if (timeline.empty()) throw NotSimulated("it launches no kernel");
  for (const size_t bytes : instance.first_run().cleared) {
    const double time_ns = session.timing.simulator->clearing_ns(bytes);
    timeline.push_back({.end = static_cast<uint64_t>(time_ns), .name = "clear"});
    row.real_ns += time_ns;
  }
  CommandTimes commands;
  commands.add(timeline);
  row.commands = commands.medians(0);
  row.bound = longest.bound;
}

void add_verification(Row& row, Instance& instance) {
  row.verified = instance.verified();
  if (instance.audit() != nullptr && !instance.verified()) row.warnings.emplace_back(kUnchecked);
}

}  // namespace

Row measure(Instance& instance, Schedule& schedule, Turns turns, bool last_repetition) {
  // The other process has had its turns by the time that a second try could start.
  Row row = on_a_sound_clock(schedule, [&] {
    return time_runs(instance, schedule, std::exchange(turns, nullptr), last_repetition);
  });
  row.figures["wall_ns"] = static_cast<double>(schedule.wall_ns);
  row.figures["setup_ns"] = static_cast<double>(instance.setup_ns());
  row.label = instance.label();
  add_verification(row, instance);
  return row;
}

Row simulate(Session& session, Instance& instance) {
  Row row = Row::of(instance.item());
  row.clock = "simulated";
  row.workload = instance.workload();
  row.label = instance.label();
  try {
    add_estimates(row, session, instance);
  } catch (const NotSimulated& reason) {
    row.real_ns = 0;
    row.outcome = {Outcome::Status::skipped, fmt::format("not simulated: {}", reason.what())};
    return row;
  }
  row.iterations = 1;
  row.add_rates();
  add_verification(row, instance);
  return row;
}

}  // namespace clbench
