// Saves some of the application's launches, for `clbench-track capture`.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>

#include "process.hpp"

namespace clbench::layer {

inline bool is_capturing() { return !Process::instance().settings.capture_folder.empty(); }

/// As the application gave it.
struct Launch {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_uint dimensions;
  const size_t* offset;
  const size_t* global_size;
  const size_t* local_size;
  cl_uint wait_count;
  const cl_event* waits;
};

/// Says why a launch cannot be saved. It never reaches the application.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Calls `run` once, and returns its status. For the 1st, 10th, 100th… launch of a kernel and shape, it saves
/// the arguments before and after, in place of those that it saved earlier.
cl_int capture(const Launch& launch, const std::function<cl_int()>& run);

}  // namespace clbench::layer
