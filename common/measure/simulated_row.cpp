#include "measure/simulated_row.hpp"

#include "measure/measurement.hpp"
#include "measure/series.hpp"
#include "measure/simulator.hpp"

namespace clbench {
namespace {

// Each takes about a second.
constexpr size_t kMostSimulatedLaunches = 32;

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
  Audit* const audit = instance.audit();
  if (audit != nullptr) audit->spoil_outputs();
  instance.run_watched(estimate);
  if (audit != nullptr) audit->check_last_run();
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

}  // namespace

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
  row.verified = instance.verified();
  if (instance.audit() != nullptr && !instance.verified()) row.warnings.emplace_back(kUnchecked);
  return row;
}

}  // namespace clbench
