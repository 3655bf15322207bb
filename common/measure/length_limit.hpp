// Keeps the default selection short on a slow device. A long launch freezes a desktop, and some drivers reset
// the device after a few seconds of it.
#pragma once

#include <string>

#include "measure/ceilings.hpp"
#include "measure/instance.hpp"

namespace clbench {

class LengthLimit {
 public:
  /// `measured` may lack any ceiling, as with --no-ceilings. One is then measured when a large case needs it.
  LengthLimit(const Ceilings& measured, Progress& progress) : measured_(measured), progress_(progress) {}

  /// Throws TooLong where one run would take over a second even at the rate of its ceiling.
  void enforce(Rig& rig, const Instance& instance);

 private:
  const Ceiling* find(Rig& rig, const std::string& name, const Work& work);

  const Ceilings& measured_;
  Progress& progress_;
  Ceilings own_;
};

}  // namespace clbench
