#pragma once

#include <functional>

#include "device/session.hpp"
#include "measure/row.hpp"

namespace clbench {

/// Runs `work` and sorts what it throws. A UsageError passes through, and a dead device ends the program.
Outcome attempt(Session& session, const std::function<void()>& work);

}  // namespace clbench
