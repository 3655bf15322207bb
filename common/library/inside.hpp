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
  void ReportRuns(const std::vector<Record>& records) override { take_(records); }

 private:
  Take take_;
};

/// Runs the benchmarks that have just these names, or that match the expression `others`.
void run_named(const std::vector<std::string>& names, const std::string& others, Collector& display,
               Collector& file);

/// One benchmark of a BenchmarkFixture.
struct Registration {
  Case item;              ///< it makes the fixture that the body has just given
  std::string name = {};  ///< empty until `registered` has found it
  bool fixes_iterations = false;
};

/// What a BenchmarkFixture does once its body has given a case.
inline std::function<void(benchmark::State&, const Registration&)> case_handler;

}  // namespace clbench::library
