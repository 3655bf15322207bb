// A fixture may enqueue with plain OpenCL, past its Run. Those commands belong to the run all the same.
#pragma once

#include <functional>

#include "clbench/run.hpp"

namespace clbench {

/// Calls `enqueue`, and then appends to the run whatever else was enqueued meanwhile, by any thread.
void enqueue_all(Run& run, const std::function<void(Run&)>& enqueue);

}  // namespace clbench
