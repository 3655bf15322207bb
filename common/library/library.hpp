// Everything that depends on how Google Benchmark behaves, from 1.7.1 on. The library supplies registration
// by macros, repetitions and aggregates. The harness chooses the number of runs, filters and writes the
// output itself, because the library has no wall-clock limit under manual time, exits 0 on a bad filter, and
// can write a bare NaN.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "measure/row.hpp"
#include "measure/selection.hpp"

namespace clbench::library {

/// What the command line says to the library.
struct Settings {
  std::vector<std::string> words;  ///< the program's name, and the flags that only the library knows
  size_t repetitions = 1;
  bool interleaved = false;
  std::string time_unit;
  // For ordinary benchmarks.
  std::optional<double> min_seconds;
  size_t min_iterations = 0;
  double warmup_seconds = 0;
};

/// Hands the library its flags. Throws UsageError for one that it does not know.
void initialize(const Settings& settings);

/// The benchmarks that the program registered with the library's macros, in order.
std::vector<Selected> registered();

/// What the library's JSON says of this machine.
nlohmann::ordered_json machine_context();

/// The context that the library got from the environment, or from the program's AddCustomContext.
std::map<std::string, std::string> custom_context();

/// Calls `use` with the benchmark's case, between the SetUp and TearDown of any benchmark::Fixture.
void visit(const Selected& benchmark, const std::function<void(const Case&)>& use);

class Client {
 public:
  virtual ~Client() = default;
  /// One repetition of a selected case. `iterations` is what its registration asks for, or 0.
  virtual Row repeat(size_t index, const Case& item, size_t iterations) = 0;
  /// Finished rows. Flags decide which are shown and which are filed.
  virtual void on_rows(const std::vector<Row>& shown, const std::vector<Row>& filed) = 0;
};

/// Throws UsageError for a flag that the library cannot apply to these benchmarks.
void require_supported(const std::vector<Selected>& selected);

/// Runs the benchmarks with the library's repetitions, order and aggregates. It can be called again.
void run(const std::vector<Selected>& selected, Client& client);

/// After the last `run`: makes the library forget every benchmark.
void shut_down();

}  // namespace clbench::library
