#pragma once

#include <functional>

#include "measure/row.hpp"
#include "measure/session.hpp"

namespace clbench {

/// A reason to skip a case that lies in the size of its problem.
struct Excessive : Unsupported {
  Excessive(Outcome::Excess excess, const std::string& reason) : Unsupported(reason), excess(excess) {}
  Outcome::Excess excess;
};

/// Runs `work` and sorts what it throws. A UsageError passes through, and a dead device ends the program.
Outcome attempt(Session& session, const std::function<void()>& work);

}  // namespace clbench
