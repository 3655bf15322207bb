// From the launches of one run to a row of estimates.
#pragma once

#include "measure/instance.hpp"

namespace clbench {

/// Makes one more run on the real device, and hands each launch to the simulator first, so that it sees the
/// arrays as that launch finds them. The row's time is the sum of theirs. A row with no estimate is skipped.
Row simulate(Session& session, Instance& instance);

}  // namespace clbench
