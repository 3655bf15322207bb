// The library's record of a run, as a Row.
#include <cmath>

#include "library/inside.hpp"

namespace clbench::library {
namespace {

// Templates, because these members changed between versions.
template <class AnyRun>
Outcome outcome_of(const AnyRun& run) {
  if constexpr (requires { run.error_occurred; }) {
    return run.error_occurred ? Outcome{Outcome::Status::failed, run.error_message} : Outcome();
  } else {
    const auto skipped = static_cast<int>(run.skipped);  // not, with a message, or with an error
    return {skipped == 0   ? Outcome::Status::ok
            : skipped == 1 ? Outcome::Status::skipped
                           : Outcome::Status::failed,
            run.skip_message};
  }
}

template <class AnyRun>
void add_memory(Row& row, const AnyRun& run) {
  constexpr int64_t kUnknown = INT64_MAX;  // the library's TombstoneValue, which it does not export
  const benchmark::MemoryManager::Result* memory = nullptr;
  if constexpr (std::is_pointer_v<decltype(run.memory_result)>) {
    memory = run.memory_result;
  } else if (run.memory_result.memory_iterations > 0) {
    memory = &run.memory_result;
  }
  if (memory == nullptr) return;
  row.counters["allocs_per_iter"].value = run.allocs_per_iter;
  for (const auto& [key, bytes] : {std::pair("max_bytes_used", memory->max_bytes_used),
                                   std::pair("total_allocated_bytes", memory->total_allocated_bytes),
                                   std::pair("net_heap_growth", memory->net_heap_growth)}) {
    if (bytes != kUnknown) row.counters[key].value = static_cast<double>(bytes);
  }
}

std::string complexity_of(const Record& run) {
  static const std::map<benchmark::BigO, const char*> names = {
      {benchmark::o1, "(1)"},      {benchmark::oN, "N"},      {benchmark::oNSquared, "N^2"},
      {benchmark::oNCubed, "N^3"}, {benchmark::oLogN, "lgN"}, {benchmark::oNLogN, "NlgN"}};
  if (!run.report_big_o) return "";
  return names.contains(run.complexity) ? names.at(run.complexity) : "f(N)";
}

// The coefficient of variation of a constant zero is NaN, which JSON cannot hold.
double finite(double value) { return std::isfinite(value) ? value : 0; }

}  // namespace

Row to_row(const Record& run) {
  const bool aggregate = run.run_type == Record::RT_Aggregate;
  Row row{.run_name = run.run_name.str(),
          .position = {run.family_index, run.per_family_instance_index, run.repetitions, run.repetition_index,
                       run.threads, aggregate ? run.aggregate_name : "",
                       aggregate && run.aggregate_unit == benchmark::kPercentage, complexity_of(run),
                       run.report_rms},
          .outcome = outcome_of(run),
          .time_unit = benchmark::GetTimeUnitString(run.time_unit)};
  if (!row.outcome.ok()) return row;

  row.iterations = run.iterations;
  const double to_ns = run.report_rms ? 1 : 1e9 / benchmark::GetTimeUnitMultiplier(run.time_unit);
  row.real_ns = finite(row.position.relative ? run.real_accumulated_time : run.GetAdjustedRealTime() * to_ns);
  row.cpu_ns = finite(row.position.relative ? run.cpu_accumulated_time : run.GetAdjustedCPUTime() * to_ns);
  row.label = run.report_label;
  for (const auto& [name, counter] : run.counters) {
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
  add_memory(row, run);
  return row;
}

}  // namespace clbench::library
