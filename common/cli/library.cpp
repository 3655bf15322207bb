#include "cli/library.hpp"

#include <cmath>
#include <sstream>

#include <benchmark/benchmark.h>

#include "support/text.hpp"

namespace clbench::library {
namespace {

using LibraryRun = benchmark::BenchmarkReporter::Run;
using Fields = std::map<std::string, std::vector<Json>>;  // by name, then repetition

// 1.8 brought both SkipWithMessage and a unit on the minimum time.
template <class State>
constexpr bool kTimeHasUnit = requires(State& state) {
  state.SkipWithMessage("");
};

// The library writes a bare NaN for the coefficient of variation of a constant zero, which is not JSON.
LibraryRun with_finite_numbers(LibraryRun run) {
  std::erase_if(run.counters, [](const auto& counter) { return !std::isfinite(counter.second.value); });
  if (!std::isfinite(run.real_accumulated_time)) run.real_accumulated_time = 0;
  if (!std::isfinite(run.cpu_accumulated_time)) run.cpu_accumulated_time = 0;
  return run;
}

// The library's own JSON writer decides the keys; we parse what it wrote.
std::string library_json(const std::function<void(benchmark::JSONReporter&)>& report) {
  std::ostringstream text;
  benchmark::JSONReporter writer;
  writer.SetOutputStream(&text);
  report(writer);
  return text.str();
}

class Reporter final : public benchmark::BenchmarkReporter {
 public:
  Reporter(Client& client, const Fields& fields, bool for_file)
      : client_(client), fields_(fields), for_file_(for_file) {}

  bool ReportContext(const Context& context) override {
    if (for_file_) return true;
    std::string text = library_json([&](auto& writer) {
      writer.ReportContext(context);
      writer.Finalize();
    });
    if (!Json::accept(text)) {  // a path or a --benchmark_context value that is not UTF-8
      std::ranges::replace_if(
          text, [](unsigned char byte) { return byte > 127 || byte < ' '; }, ' ');
    }
    client_.on_context(Json::parse(text)["context"]);
    return true;
  }

  void ReportRuns(const std::vector<LibraryRun>& runs) override {
    Json rows = Json::array();
    for (const LibraryRun& run : runs) {
      const Json fields = fields_of(run);
      LibraryRun shown = with_finite_numbers(run);
      if (fields.contains("error_occurred") || fields.contains("skipped")) {
        shown.counters.clear();
        shown.real_accumulated_time = shown.cpu_accumulated_time = 0;
      }
      Json row = Json::parse(library_json([&](auto& writer) { writer.ReportRuns({shown}); }));
      row.erase("error_occurred");
      row.erase("error_message");
      row.update(fields);
      rows.push_back(std::move(row));
    }
    client_.on_rows(rows, for_file_);
  }

 private:
  [[nodiscard]] Json fields_of(const LibraryRun& run) const {
    const auto& repetitions = fields_.at(run.run_name.str());
    if (run.run_type == LibraryRun::RT_Iteration)
      return repetitions.at(static_cast<size_t>(run.repetition_index));
    // With --benchmark_report_aggregates_only, nothing else would tell of a warning or a failure.
    Json all = Json::object();
    for (const Json& fields : repetitions) all.update(fields);
    return all;
  }

  Client& client_;
  const Fields& fields_;
  bool for_file_;
};

// The library sees one batch of N iterations, and a minimum time so short that one batch always meets it.
// A repetition that fails enters the batch too: the library aborts where the iteration counts differ.
void drive(benchmark::State& state, Client& client, size_t index, std::vector<Json>& fields) {
  const size_t runs = client.prepare(index);
  while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(runs))) {
    const Repetition repetition = client.repeat(index);
    fields.push_back(repetition.fields);
    if (repetition.measured) {
      state.SetIterationTime(repetition.median_ns * 1e-9 * static_cast<double>(runs));
      for (const auto& [name, value] : repetition.counters) state.counters[name] = value;
    } else {
      state.SkipWithError("not measured");
    }
  }
}

}  // namespace

void initialize(const Options& options) {
  static std::vector<std::string> words;  // the library keeps a pointer to the program's name
  words = options.library_flags;
  // The harness does these jobs itself. A file name makes the library feed our second reporter.
  words.insert(words.end(),
               {kTimeHasUnit<benchmark::State> ? "--benchmark_min_time=1e-10s" : "--benchmark_min_time=1e-10",
                "--benchmark_min_warmup_time=0", "--benchmark_filter=all", "--benchmark_list_tests=false",
                "--benchmark_format=console", "--benchmark_out=/dev/null", "--benchmark_out_format=json"});
  words.push_back(fmt::format("--benchmark_repetitions={}", options.repetitions));
  if (!options.time_unit.empty()) words.push_back("--benchmark_time_unit=" + options.time_unit);
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  int argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  benchmark::Initialize(&argc, argv.data());
  if (argc > 1) throw UsageError(fmt::format("unknown flag or bad value: {} (see --help)", argv[1]));
}

void run(const std::vector<std::string>& names, Client& client) {
  Fields fields;
  for (size_t index = 0; index < names.size(); ++index) {
    auto& own = fields[names[index] + kNameSuffix];
    const auto body = [&client, &own, index](benchmark::State& state) { drive(state, client, index, own); };
    benchmark::RegisterBenchmark(names[index].c_str(), body)->UseManualTime();
  }
  Reporter display(client, fields, false);
  Reporter file(client, fields, true);
  benchmark::RunSpecifiedBenchmarks(&display, &file);
  benchmark::ClearRegisteredBenchmarks();
}

}  // namespace clbench::library
