// What the files of this folder share.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "library/library.hpp"

namespace clbench::library {

using Record = benchmark::BenchmarkReporter::Run;

/// The library has no setters for its flags, so each use of it parses them again.
enum class Pass { list, inspect, cases_only, with_ordinary };
void set_flags(Pass pass);

class Collector final : public benchmark::BenchmarkReporter {
 public:
  using Take = std::function<void(const std::vector<Record>&)>;
  explicit Collector(Take take) : take_(std::move(take)) {}
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Record>& runs) override { take_(runs); }

 private:
  Take take_;
};

/// Runs the benchmarks that have just these names, or that match the expression `others`.
void run_named(const std::vector<std::string>& names, const std::string& others, Collector& display,
               Collector& file);

/// What a BenchmarkFixture does with the case that its body gave. `key` tells its arguments apart.
using CaseHandler = std::function<void(benchmark::State&, const std::string& key, const Case&)>;
void handle_cases(CaseHandler handler);

/// The benchmark that a BenchmarkFixture's key stands for, once `registered` has run.
struct Registration {
  std::string name;
  Case item;
  bool fixes_iterations = false;
};
const Registration* registration_of(const std::string& key);

/// An ordinary benchmark's row. For a case, it has the position and any aggregate figures.
Row to_row(const Record& run);

}  // namespace clbench::library
