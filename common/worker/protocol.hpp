// The one way in which another program drives this one. docs/reference.md describes the messages.
#pragma once

#include <vector>

#include "measure/tuning.hpp"
#include "worker/jobs.hpp"

namespace clbench {

/// The first message, which needs no device to be chosen.
void say_hello(Channel& channel, const std::vector<Device>& devices);

/// Names the selected benchmarks, and then answers requests until the socket closes.
void answer_requests(Worker& worker, const std::vector<Selected>& selected, const Tuning& tuning);

}  // namespace clbench
