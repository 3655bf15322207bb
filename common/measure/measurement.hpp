// From single runs to one row.
#pragma once

#include "measure/pacing.hpp"
#include "measure/row.hpp"

namespace clbench {

/// Sleeps until another program says whether to make another timed run, knowing what both processes want.
using Turns = std::function<bool(bool wanted)>;

/// Makes the timed runs of one repetition, and audits them. With `turns`, each waits for its turn.
/// Useless stamps put the schedule on the host's clock.
Row measure(Instance& instance, Schedule& schedule, Turns turns = nullptr, bool last_repetition = true);

/// Makes one more run on the real device, and hands each launch to the simulator first, so that it sees the
/// arrays as that launch finds them. The row's time is the sum of theirs. A row with no estimate is skipped.
Row simulate(Session& session, Instance& instance);

/// What a row says, and --check too, of a fixture whose check looks at no result.
constexpr const char* kUnchecked = "NOT verified: the fixture's check reads none of its outputs";

}  // namespace clbench
