// From single runs to one row.
#pragma once

#include "measure/pacing.hpp"
#include "measure/row.hpp"

namespace clbench {

/// Sleeps until another program says whether to make another timed run, knowing what both sides want.
using Turns = std::function<bool(bool wanted)>;

/// Makes the timed runs of one repetition, and audits them. With `turns`, each waits for its turn.
/// Useless stamps put the schedule on the host's clock.
Row measure(Instance& instance, Schedule& schedule, Turns turns = nullptr, bool last_repetition = true);

/// What a row says, and --check too, of a fixture whose check looks at no result.
constexpr const char* kUnchecked = "NOT verified: the fixture's check reads none of its outputs";

}  // namespace clbench
