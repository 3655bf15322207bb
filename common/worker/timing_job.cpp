#include <algorithm>
#include <set>

#include "library/library.hpp"
#include "measure/measurement.hpp"
#include "support/text.hpp"
#include "worker/build_ahead.hpp"
#include "worker/jobs.hpp"
#include "worker/monitor.hpp"

namespace clbench {
namespace {

size_t longest_name(const std::vector<Selected>& selected, size_t repetitions) {
  size_t longest = 0;
  for (const Selected& one : selected) longest = std::max(longest, columns_of(one.short_name()));
  return longest + (repetitions > 1 ? std::string_view("_stddev").size() : 0);
}

class TimingJob final : public library::Client {
 public:
  TimingJob(Worker& worker, const std::vector<Selected>& selected, bool in_turns)
      : worker_(worker), selected_(selected) {
    if (in_turns) turns_ = std::bind_front(&Channel::await_turn, worker.channel, "wanted");
  }

  bool run() {
    if (worker_.session != nullptr && !ceilings_) ceilings_.emplace(*worker_.session);
    if (ceilings_ && worker_.with_ceilings) {
      ceilings_->measure_for(selected_, starting_);
      worker_.context.set_ceilings(ceilings_->by_name());
    }
    results_.add({}, {});  // shows the table's heading
    std::exception_ptr stopped;
    try {
      if (worker_.channel != nullptr)
        worker_.channel->send({{"event", "context"}, {"context", worker_.context.keys}});
      report_failed_ceilings();
      results_.throw_if_failed();
      hand_over();
      library::run(selected_, *this);
    } catch (const std::exception&) {  // such as a binary that is missing: what ran before it is still good
      stopped = std::current_exception();
    }
    instance_.reset();
    results_.close(Results::Kind::files);
    results_.close(Results::Kind::streams);
    if (stopped) std::rethrow_exception(stopped);
    results_.throw_if_failed();
    if (failures_.empty()) return true;
    note(fmt::format("{} of {} benchmarks failed", failures_.size(), selected_.size() + unselected_));
    return false;
  }

 private:
  struct State {
    Outcome outcome;  // a benchmark that has failed once is not tried again
    std::optional<Schedule> schedule;
    size_t repetitions = 0;
  };

  Row repeat(size_t index, const Case& item, size_t iterations) override {
    const Selected& one = selected_[index];
    State& state = states_[index];
    results_.add({}, {});  // a large file may be due
    worker_.await_device(false);
    if (instance_ && instance_->item().name != item.name) instance_.reset();
    if (turns_) worker_.channel->await_turn("case", one.name);
    Helpers helpers;
    helpers.build_ahead(*worker_.session, one);
    helpers.wait();
    monitor_.start(*one.item);
    if (ceilings_->failures().contains(item.name))
      state.outcome = ceilings_->failures().at(item.name).outcome;
    Row row;
    if (state.outcome.ok()) {
      state.outcome = worker_.session->attempt([&] {
        const bool is_new = instance_ == nullptr;
        if (is_new) set_up(one, item);
        if (instance_->device().simulated) {
          row = simulate(*worker_.session, *instance_);
          return;
        }
        worker_.await_device(true);
        const Timeline traced = is_new ? warm(state, iterations) : Timeline();
        row = measure(*instance_, *state.schedule, turns_, ++state.repetitions >= worker_.repetitions);
        ceilings_->learn_from(row);
        if (!traced.empty())
          results_.trace->add(
              {{.run_name = one.name, .real_ns = row.real_ns, .item = item, .timeline = traced}});
      });
    }
    count_given_values(state.outcome);
    report_failed_ceilings();
    if (state.outcome.ok()) annotate(row, one);
    if (state.outcome.ok() && state.schedule) {
      state.schedule->runs = static_cast<size_t>(row.iterations);
      state.schedule->adaptive = false;
    }
    // A benchmark::Fixture is torn down after each repetition, and its case may refer to it.
    if (one.by_macro || !state.outcome.ok()) instance_.reset();
    monitor_.count_done();
    hand_over();
    return state.outcome.ok() ? row : Row::of(item, state.outcome);
  }

  // One instance lives at a time. Repetitions share it, unless they are interleaved with others.
  void set_up(const Selected& one, const Case& item) {
    Session& session = *worker_.session;
    session.programs.use(one.params);
    instance_ = std::make_unique<Instance>(session, item);
    if (one.by_default && !session.device.simulated) ceilings_->require_brief(*instance_, starting_);
    monitor_.start(*one.item);  // that may have run a ceiling
    instance_->run_first();
  }

  // Returns the run for the trace, the first time.
  Timeline warm(State& state, size_t iterations) {
    Timing timing = worker_.session->timing;
    if (iterations != 0) timing.iterations = iterations;
    const Schedule schedule = warm_up(*instance_, timing);
    if (state.schedule) return {};
    state.schedule = schedule;
    if (results_.trace == nullptr) return {};
    if (!schedule.clock_fault.empty()) {
      note(fmt::format("--trace leaves out {}, because {}", instance_->item().name, schedule.clock_fault));
      return {};
    }
    return instance_->run(Method::delayed, schedule.cold, schedule.enqueue_ns).timeline;
  }

  void count_given_values(const Outcome& outcome) {
    worker_.count_given(worker_.session->programs.take_reached(), outcome);
    // A case that the device lacks a feature for says nothing of its size.
    const bool size_counts = outcome.ok() || outcome.excess == Outcome::Excess::memory;
    if (size_counts && worker_.sizes_given) worker_.count_given({"--size"}, outcome);
  }

  void annotate(Row& row, const Selected& one) const {
    if (worker_.with_ceilings) ceilings_->compare(row);
    if (one.tuned) row.remark = row.remark.empty() ? "tuned" : "tuned, " + row.remark;
    if (!one.warning.empty()) row.warnings.push_back(one.warning);
  }

  // One that is selected fails in its own place.
  void report_failed_ceilings() {
    if (!ceilings_) return;
    for (const auto& [name, row] : ceilings_->failures()) {
      if (failures_.contains(row.run_name) ||
          std::ranges::count(selected_, row.run_name, &Selected::name) != 0)
        continue;
      ++unselected_;
      report({row}, {row});
    }
  }

  void on_rows(const std::vector<Row>& shown, const std::vector<Row>& filed) override {
    report(shown, filed);
    results_.throw_if_failed();
    hand_over();
  }

  void report(const std::vector<Row>& shown, const std::vector<Row>& filed) {
    results_.add(shown, filed);
    for (const Row& row : filed) {
      if (row.outcome.status == Outcome::Status::failed) failures_.insert(row.run_name);
      if (!row.item && !row.is_aggregate()) monitor_.count_done();
      if (worker_.channel != nullptr) worker_.channel->send({{"event", "row"}, {"row", to_json(row)}});
    }
  }

  // Called whenever the library gets control.
  void hand_over() {
    if (has_ordinary_) monitor_.start_ordinary();
  }

  Worker& worker_;
  const std::vector<Selected>& selected_;
  Turns turns_;
  const bool has_ordinary_ = first_ordinary(selected_) != nullptr;
  std::optional<Ceilings>& ceilings_ = worker_.ceilings;
  std::vector<State> states_{selected_.size()};
  std::set<std::string> failures_;
  size_t unselected_ = 0;  // of those
  Results results_{worker_.outputs, worker_.context, longest_name(selected_, worker_.repetitions)};
  Monitor monitor_{selected_.size() * worker_.repetitions, worker_.channel, &results_};
  const Ceilings::Starting starting_ = std::bind_front(&Monitor::start, &monitor_);
  std::unique_ptr<Instance> instance_;
};

}  // namespace

bool time_each(Worker& worker, const std::vector<Selected>& selected, bool in_turns) {
  library::require_supported(selected);
  return TimingJob(worker, selected, in_turns).run();
}

}  // namespace clbench
