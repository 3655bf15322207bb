// From single runs to one row.
#pragma once

#include "measure/pacing.hpp"
#include "measure/row.hpp"

namespace clbench {

/// Another program says when this one may work, so that two can alternate their runs. Each call sleeps until
/// the answer comes, and throws UsageError where none does.
class Turns {
 public:
  virtual ~Turns() = default;
  virtual void await_case(const std::string& name) = 0;
  /// Whether to make another timed run. The other program decides, knowing what both sides want.
  virtual bool await_run(bool wanted) = 0;
};

/// Makes the timed runs of one repetition, and audits them. With `turns`, each waits for its turn.
/// Useless stamps put the schedule on the host's clock.
Row measure(Instance& instance, Schedule& schedule, Turns* turns = nullptr, bool last_repetition = true);

/// What a row says, and --check too, of a fixture whose check looks at no result.
constexpr const char* kUnchecked = "NOT verified: the fixture's check reads none of its outputs";

}  // namespace clbench
