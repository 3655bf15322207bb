// Everything that depends on how Google Benchmark behaves, from 1.7.1 on.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "output/json.hpp"

namespace clbench::library {

/// Hands the library its flags. Throws UsageError for one that it does not know.
void initialize(const Options& options);

/// One repetition of one benchmark.
struct Repetition {
  double median_ns = 0;
  std::map<std::string, double> counters;
  bool measured = false;
  Json fields = Json::object();  ///< further keys for the row, such as the reason that it was not measured
};

class Client {
 public:
  virtual ~Client() = default;
  /// Gets benchmark `index` ready, and returns how many runs each of its repetitions makes.
  virtual size_t prepare(size_t index) = 0;
  virtual Repetition repeat(size_t index) = 0;
  /// These receive the library's JSON. Flags decide which rows go to the display and which to the file.
  virtual void on_context(Json context) = 0;
  virtual void on_rows(const Json& rows, bool for_file) = 0;
};

/// Runs these benchmarks with the library's repetitions, order and aggregates.
void run(const std::vector<std::string>& names, Client& client);

}  // namespace clbench::library
