#include <algorithm>
#include <atomic>
#include <set>

#include "cli/modes.hpp"
#include "measure/given_values.hpp"
#include "measure/measurement.hpp"
#include "measure/outcome.hpp"
#include "support/text.hpp"
#include "support/watchdog.hpp"

namespace clbench {
namespace {

size_t longest_name(const std::vector<Selected>& selected, size_t repetitions) {
  size_t longest = 0;
  for (const Selected& one : selected)
    longest = std::max(longest, columns_of(one.item ? one.item->name : one.name));
  return longest + (repetitions > 1 ? std::string_view("_stddev").size() : 0);
}

class Benchmarking final : public library::Client {
 public:
  Benchmarking(Session* session, const std::vector<Selected>& selected, const Tuning& tuning, Context context,
               const Options& options)
      : session_(session),
        selected_(selected),
        tuning_(tuning),
        options_(options),
        context_(std::move(context)),
        states_(selected.size()),
        progress_(selected.size() * options.library.repetitions),
        results_(options.outputs, longest_name(selected, options.library.repetitions)) {
    if (options.turns) turns_.emplace(*options.turns);
    if (session != nullptr) ceilings_.emplace(*session, [this](const Case& item) { start(item); });
  }

  int run() {
    const watchdog::Guard guard({[this](const std::string& cause, bool failed) { save(cause, failed); },
                                 [this](const std::string& cause) { tell(cause); }});
    if (ceilings_ && options_.ceilings) {
      ceilings_->measure_for(selected_);
      context_.ceilings = ceilings_->by_name();
    }
    running_ = nullptr;
    begin();
    add_failed_ceilings();
    show_idle();
    try {
      results_.throw_if_stopped();
      library::run(selected_, *this);
    } catch (const std::exception&) {  // such as a binary that is missing: what ran before it is still good
      results_.stop(std::current_exception());
    }
    running_ = nullptr;
    instance_.reset();
    results_.close_files();
    results_.close_streams();
    results_.throw_if_stopped();
    if (failures_.empty()) {
      given_.require_tried();
      return 0;
    }
    note(fmt::format("{} of {} benchmarks failed", failures_.size(), selected_.size() + unselected_));
    return 1;
  }

 private:
  struct State {
    Outcome outcome;  // a benchmark that has failed once is not tried again
    std::optional<Schedule> schedule;
    size_t repetitions = 0;
  };

  void start(const Case& item) {
    progress_.show(item.name);
    running_ = &item;
  }

  void begin() {
    if (!begun_.exchange(true)) results_.begin(context_);
  }

  // One that is selected fails in its own place.
  void add_failed_ceilings() {
    if (!ceilings_) return;
    for (const auto& [name, row] : ceilings_->failures()) {
      if (std::ranges::count(selected_, row.run_name, &Selected::name) != 0) continue;
      if (!failures_.insert(row.run_name).second) continue;
      ++unselected_;
      results_.add({row}, {row});
    }
  }

  Row repeat(size_t index, const Case& item, size_t iterations) override {
    State& state = states_[index];
    results_.add({}, {});  // a large file may be due
    if (instance_ && instance_->item().name != item.name) instance_.reset();
    if (turns_) turns_->await_case(selected_[index].name);
    start(*selected_[index].item);
    if (ceilings_->failures().contains(item.name))
      state.outcome = ceilings_->failures().at(item.name).outcome;
    Row row;
    if (state.outcome.ok()) {
      state.outcome = attempt(*session_, [&] {
        const std::optional<Timeline> traced = prepare(index, item, iterations);
        row = measure(*instance_, *state.schedule, turns_ ? &*turns_ : nullptr,
                      ++state.repetitions >= options_.library.repetitions);
        if (traced) results_.add_to_trace(item.name, *traced, row.real_ns);
      });
    }
    given_.add(session_->programs.take_reached(), state.outcome);
    // A case that the device lacks a feature for says nothing of its size.
    const bool size_counts = state.outcome.ok() || state.outcome.excess == Outcome::Excess::memory;
    if (size_counts && !options_.request.sizes.empty()) given_.add({"--size"}, state.outcome);
    add_failed_ceilings();
    if (state.outcome.ok()) {
      if (options_.ceilings) ceilings_->compare(row);
      tuning_.annotate(selected_[index], row);
      state.schedule->runs = static_cast<size_t>(row.iterations);
      state.schedule->adaptive = false;
    }
    // A benchmark::Fixture is torn down after each repetition, and its case may refer to it.
    if (selected_[index].by_macro || !state.outcome.ok()) instance_.reset();
    running_ = nullptr;
    progress_.count_done();
    show_idle();
    return state.outcome.ok() ? row : Row::of(item, state.outcome);
  }

  // One instance lives at a time. Repetitions share it, unless they are interleaved with others.
  // Returns the run for the trace, the first time.
  std::optional<Timeline> prepare(size_t index, const Case& item, size_t iterations) {
    if (instance_) return {};
    session_->programs.use(tuning_.for_row(selected_[index]));
    instance_ = std::make_unique<Instance>(*session_, item);
    if (selected_[index].by_default) ceilings_->require_brief(*instance_);
    start(*selected_[index].item);  // that may have run a ceiling
    instance_->run_first();
    Timing timing = session_->timing;
    if (iterations != 0) timing.iterations = iterations;
    const Schedule schedule = warm_up(*instance_, timing);
    if (states_[index].schedule) return {};
    states_[index].schedule = schedule;
    if (!results_.wants_trace()) return {};
    if (!schedule.clock_fault.empty()) {
      note(fmt::format("--trace leaves out {}, because {}", item.name, schedule.clock_fault));
      return {};
    }
    return instance_->run_delayed(schedule.cold, schedule.enqueue_ns).timeline;
  }

  void on_rows(const std::vector<Row>& shown, const std::vector<Row>& filed) override {
    for (const Row& row : filed) {
      if (row.outcome.status == Outcome::Status::failed) failures_.insert(row.run_name);
      if (!row.identity && !row.is_aggregate()) progress_.count_done();
    }
    results_.add(shown, filed);
    results_.throw_if_stopped();
    show_idle();
  }

  // The library does not say which ordinary benchmark it starts.
  void show_idle() {
    if (has_ordinary_) progress_.show("an ordinary benchmark");
  }

  void save(const std::string& cause, bool failed) {
    if (const Case* item = running_; failed && item != nullptr) {
      last_rows_ = {Row::of(*item, {Outcome::Status::failed, cause})};
      begin();  // the ceilings run before the outputs are open
    }
    results_.close_files(last_rows_);
  }

  void tell(const std::string& cause) {
    note(fmt::format("stopped at {}: {}", progress_.activity(), cause));
    results_.close_streams(last_rows_);
    results_.throw_if_stopped();
  }

  Session* session_;
  const std::vector<Selected>& selected_;
  const Tuning& tuning_;
  const bool has_ordinary_ = std::ranges::any_of(selected_, [](const Selected& one) { return !one.item; });
  const Options& options_;
  Context context_;
  std::vector<State> states_;
  Progress progress_;
  Results results_;
  std::optional<Turns> turns_;
  std::optional<Ceilings> ceilings_;
  GivenValues given_;
  std::set<std::string> failures_;
  size_t unselected_ = 0;  // of those
  std::atomic<bool> begun_ = false;
  std::atomic<const Case*> running_ = nullptr;
  std::vector<Row> last_rows_;
  std::unique_ptr<Instance> instance_;
};

}  // namespace

int run_benchmarks(Session* session, const std::vector<Selected>& selected, const Tuning& tuning,
                   Context context, const Options& options) {
  library::require_supported(selected);
  return Benchmarking(session, selected, tuning, std::move(context), options).run();
}

}  // namespace clbench
