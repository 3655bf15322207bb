// Registers a clbench::Fixture with Google Benchmark's own macros.
#pragma once

#include <optional>
#include <string>

#include <benchmark/benchmark.h>

#include "clbench/clbench.hpp"

namespace clbench {

/// A benchmark::Fixture whose body names the case to measure, in place of a loop over the state:
///
///     class Scale : public clbench::BenchmarkFixture {};
///     BENCHMARK_DEFINE_F(Scale, scalar)(benchmark::State& state) {
///       measure<ScaleKernel>(state.range(0), state.range(1)).ceiling = "copy";
///     }
///     BENCHMARK_REGISTER_F(Scale, scalar)->ArgNames({"n", "stride"})->ArgsProduct({{1024, 4096}, {1, 2}});
///
/// The case is measured after the body and before TearDown. To list the cases, SetUp, the body and TearDown
/// also run once at start-up. The program's main must be clbench's, or call clbench::main.
class BenchmarkFixture : public benchmark::Fixture {
 public:
  BenchmarkFixture() { UseManualTime(); }
  void Run(benchmark::State& state) final;

 protected:
  /// Makes this benchmark the case whose fixture is `F(setup, args...)`. The registration gives its name
  /// and axes.
  template <class F, class... Args>
  Case& measure(Args... args) {
    return case_.emplace(Case::of<F>(args...));
  }

  /// The library's macros call this one, which is how the harness learns the name.
  void SetName(const std::string& name);

 private:
  std::optional<Case> case_;
};

}  // namespace clbench
