// Lets the library repeat, shuffle and aggregate the rows that the harness measures.
#include <algorithm>
#include <cmath>
#include <utility>

#include "library/inside.hpp"
#include "support/text.hpp"

namespace clbench::library {
namespace {

// Templates, because these members changed between versions.
template <class AnyRecord>
Outcome outcome_of(const AnyRecord& record) {
  if constexpr (requires { record.error_occurred; }) {
    return record.error_occurred ? Outcome{Outcome::Status::failed, record.error_message} : Outcome();
  } else {
    const auto skipped = static_cast<int>(record.skipped);  // not, with a message, or with an error
    return {skipped == 0   ? Outcome::Status::ok
            : skipped == 1 ? Outcome::Status::skipped
                           : Outcome::Status::failed,
            record.skip_message};
  }
}

template <class AnyRecord>
void add_memory(Row& row, const AnyRecord& record) {
  constexpr int64_t kUnknown = INT64_MAX;  // the library's TombstoneValue, which it does not export
  const benchmark::MemoryManager::Result* memory = nullptr;
  if constexpr (std::is_pointer_v<decltype(record.memory_result)>) {
    memory = record.memory_result;
  } else if (record.memory_result.memory_iterations > 0) {
    memory = &record.memory_result;
  }
  if (memory == nullptr) return;
  row.counters["allocs_per_iter"].value = record.allocs_per_iter;
  for (const auto& [key, bytes] : {std::pair("max_bytes_used", memory->max_bytes_used),
                                   std::pair("total_allocated_bytes", memory->total_allocated_bytes),
                                   std::pair("net_heap_growth", memory->net_heap_growth)}) {
    if (bytes != kUnknown) row.counters[key].value = static_cast<double>(bytes);
  }
}

std::string complexity_of(const Record& record) {
  static const std::map<benchmark::BigO, const char*> names = {
      {benchmark::o1, "(1)"},      {benchmark::oN, "N"},      {benchmark::oNSquared, "N^2"},
      {benchmark::oNCubed, "N^3"}, {benchmark::oLogN, "lgN"}, {benchmark::oNLogN, "NlgN"}};
  if (!record.report_big_o) return "";
  return names.contains(record.complexity) ? names.at(record.complexity) : "f(N)";
}

// The coefficient of variation of a constant zero is NaN, which JSON cannot hold.
double finite(double value) { return std::isfinite(value) ? value : 0; }

// An ordinary benchmark's row. For a case, it has the position and any aggregate figures.
Row to_row(const Record& record) {
  const bool aggregate = record.run_type == Record::RT_Aggregate;
  Row row{.run_name = record.run_name.str(),
          .position = {record.family_index, record.per_family_instance_index, record.repetitions,
                       record.repetition_index, record.threads, aggregate ? record.aggregate_name : "",
                       aggregate && record.aggregate_unit == benchmark::kPercentage, complexity_of(record),
                       record.report_rms},
          .outcome = outcome_of(record),
          .time_unit = benchmark::GetTimeUnitString(record.time_unit)};
  if (!row.outcome.ok()) return row;

  row.iterations = record.iterations;
  const double to_ns = record.report_rms ? 1 : 1e9 / benchmark::GetTimeUnitMultiplier(record.time_unit);
  row.real_ns =
      finite(row.position.relative ? record.real_accumulated_time : record.GetAdjustedRealTime() * to_ns);
  row.cpu_ns =
      finite(row.position.relative ? record.cpu_accumulated_time : record.GetAdjustedCPUTime() * to_ns);
  row.label = record.report_label;
  for (const auto& [name, counter] : record.counters) {
    if (!std::isfinite(counter.value)) continue;
    if (name == "bytes_per_second" || name == "items_per_second") {
      row.figures[name] = counter.value;
    } else {
      const bool rate = (counter.flags & benchmark::Counter::kIsRate) != 0;
      row.counters[name] = {counter.value, !rate                                                ? ""
                                           : (counter.flags & benchmark::Counter::kInvert) != 0 ? "s"
                                                                                                : "/s"};
    }
  }
  add_memory(row, record);
  return row;
}

// The harness chooses its own number of runs, because with manual time the library has no limit on the wall
// clock. The library is told of one batch, so large that it meets any minimum time and is never probed again.
constexpr benchmark::IterationCount kBatch = 1'000'000'000'000;

// The library aggregates counters, so all that has aggregates travels as one.
constexpr std::string_view kFigure = "figure ";
constexpr std::string_view kCounter = "counter ";
constexpr const char* kRealTime = "real";
constexpr const char* kCpuTime = "cpu";

int calls = 0;

class Repeater {
 public:
  Repeater(const std::vector<Selected>& selected, Client& client)
      : selected_(selected), client_(client), rows_(selected.size()) {}

  void run() {
    // The library knows the families' cases by number, so that one short expression selects those of this
    // call.
    const std::string prefix = fmt::format("clbench#{}#", ++calls);
    std::vector<std::string> names;
    for (size_t index = 0; index < selected_.size(); ++index) {
      const Selected& one = selected_[index];
      const std::string alias = prefix + std::to_string(index);
      if (one.by_macro) names.push_back(one.name);
      if (one.item) indexes_[one.by_macro ? one.name : alias + kNameSuffix] = index;
      if (one.by_macro) continue;
      const auto body = [this, index](benchmark::State& state) {
        drive(state, index, *selected_[index].item, 0);
      };
      benchmark::RegisterBenchmark(alias.c_str(), body)->UseManualTime();
    }
    case_handler = std::bind_front(&Repeater::drive_registered, this);
    set_flags(first_ordinary(selected_) != nullptr ? Pass::with_ordinary : Pass::cases_only);

    // The library reports to the display first, and always to the file after it.
    std::vector<Row> shown;
    Collector display(
        [&](const auto& records) { std::ranges::move(rows_of(records), std::back_inserter(shown)); });
    Collector file([&](const auto& records) { client_.on_rows(std::exchange(shown, {}), rows_of(records)); });
    run_named(names, prefix + ".*", display, file);
  }

 private:
  void drive_registered(benchmark::State& state, const Registration& registration) {
    if (registration.name.empty()) {
      state.SkipWithError("clbench cannot find a BenchmarkFixture that Name() has renamed");
      return;
    }
    drive(state, indexes_.at(registration.name), registration.item,
          registration.fixes_iterations ? static_cast<size_t>(state.max_iterations) : 0);
  }

  // A repetition that fails enters the batch too: the library aborts where the iteration counts differ.
  void drive(benchmark::State& state, size_t index, const Case& item, size_t iterations) {
    const Row& row = rows_[index].emplace_back(client_.repeat(index, item, iterations));
    // Its warm-up and its memory manager call this too, so it does not report every row.
    state.SetLabel(std::to_string(rows_[index].size() - 1).c_str());
    while (state.KeepRunningBatch(kBatch)) {
      state.SetIterationTime(row.real_ns * 1e-9 * kBatch);
      state.counters[kRealTime] = row.real_ns;
      state.counters[kCpuTime] = row.cpu_ns;
      for (const auto& [key, value] : row.figures) state.counters[std::string(kFigure) + key] = value;
      for (const auto& [key, own] : row.counters) state.counters[std::string(kCounter) + key] = own.value;
      if (!row.outcome.ok()) state.SkipWithError("not measured");
    }
  }

  [[nodiscard]] std::vector<Row> rows_of(const std::vector<Record>& records) const {
    std::vector<Row> rows;
    for (const Record& record : records) {
      Row reported = to_row(record);
      const auto ours = indexes_.find(reported.run_name);
      if (ours == indexes_.end()) {
        rows.push_back(std::move(reported));
        continue;
      }
      const std::vector<Row>& repetitions = rows_[ours->second];
      Row& row = rows.emplace_back(reported.is_aggregate() ? aggregate(repetitions, reported)
                                                           : repetitions.at(std::stoul(record.report_label)));
      row.position = reported.position;
      row.time_unit = reported.time_unit;
    }
    return rows;
  }

  // With --benchmark_report_aggregates_only, nothing else would tell of a warning or a failure.
  static Row aggregate(const std::vector<Row>& repetitions, const Row& reported) {
    Row row = repetitions.back();  // after a failure, every repetition is that failure
    if (!row.outcome.ok()) return row;
    for (const Row& earlier : repetitions) {
      if (!earlier.warnings.empty()) row.warnings = earlier.warnings;
      row.timing_warning |= earlier.timing_warning;
      if (earlier.throttle > row.throttle) row.throttle = earlier.throttle;
    }
    row.iterations = reported.iterations;
    row.real_ns = row.cpu_ns = 0;
    row.figures.clear();
    row.counters.clear();
    row.quantiles_ns.clear();
    row.commands.clear();
    for (const auto& [key, counter] : reported.counters) {
      if (key == kRealTime) row.real_ns = counter.value;
      if (key == kCpuTime) row.cpu_ns = counter.value;
      if (key.starts_with(kFigure)) row.figures[key.substr(kFigure.size())] = counter.value;
      if (key.starts_with(kCounter)) row.counters[key.substr(kCounter.size())] = counter;
    }
    return row;
  }

  const std::vector<Selected>& selected_;
  Client& client_;
  std::map<std::string, size_t> indexes_;  // of the cases, by the library's name for them
  std::vector<std::vector<Row>> rows_;
};

}  // namespace

void run(const std::vector<Selected>& selected, Client& client) {
  Repeater(selected, client).run();
  case_handler = nullptr;
}

void shut_down() { benchmark::ClearRegisteredBenchmarks(); }

}  // namespace clbench::library
