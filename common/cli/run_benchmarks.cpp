#include <algorithm>
#include <atomic>

#include <fmt/ranges.h>

#include "cli/library.hpp"
#include "cli/modes.hpp"
#include "measure/measurement.hpp"
#include "measure/outcome.hpp"
#include "measure/selection.hpp"
#include "output/results.hpp"
#include "support/text.hpp"
#include "support/watchdog.hpp"

namespace clbench {
namespace {

size_t longest_name(const std::vector<Case>& cases, const Options& options) {
  size_t longest = 0;
  for (const Case& item : cases) longest = std::max(longest, item.name.size());
  return longest + (options.repetitions > 1 ? std::string_view("_stddev").size() : 0);
}

Json fields_of(const Outcome& outcome) {
  if (outcome.status == Outcome::Status::skipped)
    return {{"skipped", true}, {"skip_message", outcome.message}};
  return {{"error_occurred", true}, {"error_message", outcome.message}};
}

class Runner final : public library::Client {
 public:
  Runner(Session& session, const std::vector<Case>& cases)
      : session_(session),
        cases_(cases),
        states_(cases.size()),
        progress_(cases.size() * session.options.repetitions),
        results_(session.options, longest_name(cases, session.options)) {}

  int run(const Context& extra) {
    const watchdog::Guard guard([this](const std::string& cause, bool failed) { last_words(cause, failed); });
    ceilings_ = measure_ceilings(session_, cases_, progress_);
    context_ = describe_run(session_, ceilings_, extra);
    std::vector<std::string> names;
    for (const Case& item : cases_) names.push_back(item.name);
    try {
      library::run(names, *this);
    } catch (const UsageError&) {  // such as a binary that is missing: what ran before it is still good
      results_.stop(std::current_exception());
    }
    running_ = nullptr;
    instance_.reset();
    results_.finish();
    results_.throw_if_stopped();
    const auto failures = std::ranges::count(states_, Outcome::Status::failed,
                                             [](const State& state) { return state.outcome.status; });
    if (failures != 0) note(fmt::format("{} of {} benchmarks failed", failures, cases_.size()));
    return failures != 0 || ceilings_.failed ? 1 : 0;
  }

 private:
  struct State {
    Outcome outcome;  // a benchmark that has failed once is not tried again
    std::optional<Schedule> schedule;
  };

  // One instance lives at a time. Repetitions share it, unless they are interleaved with others.
  size_t prepare(size_t index) override {
    const Case& item = cases_[index];
    State& state = states_[index];
    results_.throw_if_stopped();
    progress_.show(item.name);
    if (running_.exchange(&item) != &item && state.outcome.ok()) {
      state.outcome = attempt(session_, [&] {
        instance_.reset();
        instance_ = std::make_unique<Instance>(session_, item);
        instance_->run_first();
        const Schedule schedule = warm_up(*instance_, session_.options);
        if (state.schedule) return;
        state.schedule = schedule;
        if (session_.options.trace.empty()) return;
        results_.add_to_trace(item.name, instance_->run_delayed(schedule.cold, schedule.enqueue_ns).timeline);
      });
    }
    return state.schedule ? state.schedule->runs : 1;
  }

  library::Repetition repeat(size_t index) override {
    State& state = states_[index];
    library::Repetition repetition;
    if (state.outcome.ok()) {
      state.outcome = attempt(session_, [&] { repetition = time_runs(cases_[index], *state.schedule); });
    }
    if (!state.outcome.ok()) repetition.fields = fields_of(state.outcome);
    progress_.count_done();
    return repetition;
  }

  library::Repetition time_runs(const Case& item, const Schedule& schedule) {
    Measurement result = measure(*instance_, item, schedule);
    if (const auto ceiling = ceilings_.rates.find(item.ceiling); ceiling != ceilings_.rates.end()) {
      // Data that fits in a warm cache may rightly beat the memory's bandwidth.
      const Work work = instance_->work();
      const bool binds =
          work.bytes == 0 || schedule.cold || work.bytes > static_cast<double>(session_.flush.bytes());
      compare_with_ceiling(result, work, ceiling->second, binds);
    }
    const auto files = instance_->kernel_files();
    Json fields = {{"kernels", fmt::format("{}", fmt::join(files, " "))}};
    if (!result.warnings.empty()) fields["warning"] = fmt::format("{}", fmt::join(result.warnings, "; "));
    if (!instance_->label().empty()) fields["label"] = instance_->label();
    return {result.median_ns, result.counters, true, fields};
  }

  void on_context(Json context) override {
    for (const auto& [key, value] : context_) context[key] = value;
    results_.begin(std::move(context));
  }

  void on_rows(const Json& rows, bool for_file) override {
    if (for_file) {
      results_.add_to_file(rows);
    } else {
      results_.add_to_display(rows);
    }
  }

  void last_words(const std::string& cause, bool failed) {
    if (const Case* item = running_; failed && item != nullptr) {
      const std::string name = item->name + kNameSuffix;
      Json row = {{"name", name},     {"run_name", name}, {"run_type", "iteration"}, {"iterations", 0},
                  {"real_time", 0.0}, {"cpu_time", 0.0},  {"time_unit", "ns"}};
      row.update(fields_of({Outcome::Status::failed, cause}));
      results_.add_to_file(Json::array({row}));
      results_.add_to_display(Json::array({row}));
    }
    results_.finish();
    note(fmt::format("stopped at {}: {}", progress_.activity(), cause));
    results_.throw_if_stopped();
  }

  Session& session_;
  const std::vector<Case>& cases_;
  std::vector<State> states_;
  Progress progress_;
  Results results_;
  Ceilings ceilings_;
  Context context_;
  std::atomic<const Case*> running_ = nullptr;
  std::unique_ptr<Instance> instance_;
};

}  // namespace

int run_benchmarks(Session& session, const std::vector<Case>& cases, const Context& extra) {
  return Runner(session, cases).run(extra);
}

}  // namespace clbench
