// One row of results, which every output renders.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clbench/family.hpp"
#include "compile/tunables.hpp"
#include "measure/timeline.hpp"

namespace clbench {

/// How a case ended.
struct Outcome {
  enum class Status { ok, skipped, failed };
  enum class Excess { none, length, memory };

  Status status = Status::ok;
  std::string message = {};
  Excess excess = Excess::none;  ///< what a skipped case had too much of

  [[nodiscard]] bool ok() const { return status == Status::ok; }
};

/// A kind of work, and the unit of its rate.
struct Rate {
  Work::Rate kind;
  double Work::*amount;
  const char* amount_key;
  const char* key;
  double per_nanosecond;  ///< the rate at one unit of work in each nanosecond
};

/// In the order in which they claim the headline.
inline constexpr std::array kRates = {
    Rate{Work::Rate::flops, &Work::flops, "flops", "GFLOPS", 1},
    Rate{Work::Rate::bytes, &Work::bytes, "bytes", "GB/s", 1},
    Rate{Work::Rate::items, &Work::items, "items", "items_per_second", 1e9}};

/// The rates that a row gives for this work, the headline first.
std::vector<Rate> rates_of(const Work& work);

/// Whether --cache=cold applies to this work.
bool is_flushed(const Work& work);

/// What a case asks of the device, known once its fixture is made.
struct Workload {
  Work work;
  std::string item_name;  ///< a copy, which outlives the fixture
  bool cold = false;
  bool host_dependent = false;
  std::string id;  ///< empty where a call is opaque, or the runs differ
  // A verified run shows these two.
  std::string result_id;
  std::map<std::string, bool> written;
  std::set<std::string> kernel_files;
  std::set<std::string> vendor_instructions;  ///< one for each of its programs that is not portable
  double memory_share = 0;  ///< of the device's memory or the host's, whichever it strains more
};

/// What a tuner needs to know of a case.
struct Tunables {
  std::vector<Tunable> declared;
  std::map<std::string, std::string> sources;  ///< the `source_hash` of each kernel file
  std::vector<std::string> checks;             ///< the cases of --check that stand for it
};

/// The commands of a run that share a name, code and work-group.
struct CommandTime {
  std::string name;
  size_t count = 0;
  double time_ns = 0;  ///< of one of them
  std::optional<Kernel::Code> code;
  std::vector<size_t> global;  ///< of the largest launch
  std::vector<size_t> local;
};

/// Google Benchmark's account of where a row belongs.
struct Position {
  int64_t family_index = 0;
  int64_t instance_index = 0;
  int64_t repetitions = 1;
  int64_t repetition_index = 0;
  int64_t threads = 1;
  std::string aggregate = {};  ///< "mean" and so on; empty for a single repetition
  bool relative = false;       ///< its figures are fractions, as those of "cv" are
  std::string big_o = {};      ///< set in the row that fits a complexity
  bool rms = false;            ///< set in the row that gives that fit's error
};

struct Counter {
  double value = 0;
  const char* unit = "";
};

struct Row {
  std::string run_name;
  Position position = {};
  Outcome outcome = {};

  int64_t iterations = 0;
  double real_ns = 0;
  double cpu_ns = 0;
  std::string time_unit = "ns";
  std::map<std::string, double> figures = {};    ///< the rates, and the others that have a fixed meaning
  std::map<std::string, Counter> counters = {};  ///< the benchmark's own
  std::string label = {};
  std::vector<std::string> warnings = {};
  bool timing_warning = false;  ///< one of them doubts its time

  // An ordinary benchmark has none of the rest.
  std::optional<Case> item = {};
  std::optional<Workload> workload = {};
  std::optional<Tunables> tunables = {};
  std::optional<bool> verified = {};
  std::string clock = {};                    ///< what timed it: "device", "host" or "simulated"
  std::optional<std::string> throttle = {};  ///< the reasons, with spaces between; empty for none
  std::string remark = {};                   ///< explains a figure that looks wrong and is not
  std::string bound = {};                    ///< what limits a simulated time
  std::vector<double> quantiles_ns = {};
  std::vector<CommandTime> commands = {};
  Timeline timeline = {};  ///< of an untimed run, for --trace

  /// The row of a case, with no figures yet.
  static Row of(const Case& item, Outcome outcome = {});
  /// From its workload and its time.
  void add_rates();

  [[nodiscard]] bool is_aggregate() const { return !position.aggregate.empty(); }
  [[nodiscard]] std::string name() const {
    return is_aggregate() ? run_name + "_" + position.aggregate : run_name;
  }
  /// A time of this row in its `time_unit`.
  [[nodiscard]] double in_unit(double nanoseconds) const;
};

}  // namespace clbench
