// What the program does with its benchmarks, whether its flags or the protocol ask for it.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "measure/given_values.hpp"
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
  std::optional<Ceilings> ceilings = {};
  GivenValues given = {};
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
bool time_each(Worker& worker, const std::vector<Selected>& selected, Turns* turns);

}  // namespace clbench
