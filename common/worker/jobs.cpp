#include "worker/jobs.hpp"

#include "library/library.hpp"
#include "measure/measurement.hpp"
#include "support/text.hpp"
#include "worker/build_ahead.hpp"
#include "worker/monitor.hpp"

namespace clbench {

void Worker::count_given(const std::set<std::string>& values, const Outcome& outcome) {
  for (const std::string& value : values) {
    if (outcome.status != Outcome::Status::skipped) refusals[value].reset();
    if (outcome.excess != Outcome::Excess::length) refusals.try_emplace(value, outcome.message);
  }
}

void Worker::require_given_tried() const {
  for (const auto& [value, reason] : refusals) {
    if (reason)
      throw UsageError(fmt::format("every benchmark that {} reaches refuses it: {}", value, *reason));
  }
}

void Worker::await_device(bool alone) const {
  if (has_company) channel->await_turn("alone", alone);
}

void describe_case(Session& session, Row& row) {
  Instance instance(session, *row.item, Instance::Purpose::describe);
  instance.look_ahead();
  row.workload = instance.workload();
  row.label = instance.label();
}

void describe_tunables(Session& session, Row& row) {
  Tunables& tunables = row.tunables.emplace();
  for (const Case& check : all_cases({.device = &session.device, .check = true})) {
    if (check.family == row.item->family && stands_for(check, row.item->name))
      tunables.checks.push_back(check.name + kNameSuffix);
  }
  const auto list = [&] {
    tunables.declared = tunables_of(session.programs);
    for (const Program* program : session.programs.adjustable_programs()) {
      for (const std::string& file : program->unit.kernel_files())
        tunables.sources[file] = session.programs.sources.source_hash(file);
    }
  };
  try {
    describe_case(session, row);
  } catch (const TooLarge&) {  // other values may fit
    list();
    throw;
  }
  list();
}

// A CPU's driver finishes compiling a kernel at its first launch. On a GPU, a launch would disturb another
// process's timing.
void build_case(Session& session, Row& row) {
  const bool launches = session.device.is_cpu();
  Instance instance(session, *row.item, launches ? Instance::Purpose::measure : Instance::Purpose::describe);
  if (launches) instance.run_first();
}

// The second run finds out a kernel that works only once, or only on an output that holds the poison.
void check_case(Session& session, Row& row) {
  Instance instance(session, *row.item, Instance::Purpose::check);
  instance.run_first();
  if (instance.audit() == nullptr) throw UsageError("a check and --no-verify contradict each other");
  instance.run_last();
  if (!instance.verified()) throw Unsupported(kUnchecked);
}

void do_each(Worker& worker, const std::vector<Selected>& selected, Job job,
             const std::function<void(const Selected&, const Row&)>& take) {
  Monitor monitor(selected.size(), worker.channel, nullptr);
  Helpers helpers;  // nothing is timed, so the rows need not wait for them
  for (const Selected& one : selected) {
    Row row{.run_name = one.name};
    if (one.item) {
      Session& session = *worker.session;
      worker.await_device(false);
      helpers.build_ahead(session, one);
      monitor.start(*one.item);
      session.programs.use(one.params);
      library::visit(one, [&](const Case& item) {
        row = Row::of(item);
        row.outcome = session.attempt([&] { job(session, row); });
      });
      worker.count_given(session.programs.take_reached(), row.outcome);
    }
    monitor.count_done();
    take(one, row);
  }
}

}  // namespace clbench
