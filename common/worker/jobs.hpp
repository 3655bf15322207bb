// What the program does with its benchmarks, whether its flags or the protocol ask for it.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "measure/tuning.hpp"
#include "output/context.hpp"
#include "output/outputs.hpp"
#include "worker/channel.hpp"

namespace clbench {

/// What the jobs of one process share.
struct Worker {
  Session* session;  ///< null where all the benchmarks are ordinary ones
  Channel* channel;  ///< null unless the protocol is spoken
  Context context;
  Outputs outputs;
  size_t repetitions;
  bool with_ceilings;
  bool sizes_given;
  bool has_company = false;  ///< whether other processes use the device during this request
  std::optional<Ceilings> ceilings = {};
  /// For each value that the user set, why the rows that it reached refused it. Nothing once one has tried
  /// it.
  std::map<std::string, std::optional<std::string>> refusals = {};

  /// Takes in how a row ended that these values reached.
  void count_given(const std::set<std::string>& values, const Outcome& outcome);
  /// Throws UsageError for a value that only skipped rows got.
  void require_given_tried() const;
  /// In company, sleeps until it may use the device: alone for timing, and else beside the others.
  void await_device(bool alone) const;
};

/// Fills in a case's row, without timing it. What it throws becomes the row's outcome.
using Job = void (*)(Session& session, Row& row);

/// Compiles, and runs nothing.
void describe_case(Session& session, Row& row);
/// The same, with the case's tunables. That compiles each of its programs a second time.
void describe_tunables(Session& session, Row& row);
/// Does all the compiling that a timing would wait for.
void build_case(Session& session, Row& row);
void check_case(Session& session, Row& row);

/// Does the job for each case, and hands its row to `take`. An ordinary benchmark's row has only its name.
void do_each(Worker& worker, const std::vector<Selected>& selected, Job job,
             const std::function<void(const Selected&, const Row&)>& take);

/// Times the benchmarks, and sends their rows to the outputs and the channel. Returns whether none failed.
bool time_each(Worker& worker, const std::vector<Selected>& selected, bool in_turns);

/// The first message of the protocol, which needs no device to be chosen. README.md, here, describes them
/// all.
void say_hello(Channel& channel, const std::vector<Device>& devices);
/// Names the selected benchmarks, and then answers requests until the socket closes.
void answer_requests(Worker& worker, const std::vector<Selected>& selected, const Tuning& tuning);

}  // namespace clbench
