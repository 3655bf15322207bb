#pragma once

#include <functional>

#include "device/session.hpp"
#include "measure/row.hpp"

namespace clbench {

/// A reason to skip a case that rests on a measurement, which another process may make otherwise.
struct TooLong : Unsupported {
  using Unsupported::Unsupported;
};

/// Runs `work` and sorts what it throws. A UsageError passes through, and a dead device ends the program.
Outcome attempt(Session& session, const std::function<void()>& work);

}  // namespace clbench
