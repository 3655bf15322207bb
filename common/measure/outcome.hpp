#pragma once

#include <functional>
#include <string>

#include "device/session.hpp"

namespace clbench {

/// How a case ended.
struct Outcome {
  enum class Status { ok, skipped, failed };
  Status status = Status::ok;
  std::string message;

  [[nodiscard]] bool ok() const { return status == Status::ok; }
};

/// Runs `work` and sorts what it throws. A UsageError passes through, and a dead device ends the program.
Outcome attempt(Session& session, const std::function<void()>& work);

}  // namespace clbench
