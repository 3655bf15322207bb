#pragma once

#include <exception>
#include <string>

#include "clbench/opencl.hpp"

namespace clbench {

/// The message of any exception, with the name of an OpenCL error.
std::string message_of(const std::exception& error);

inline bool is_out_of_memory(const cl::Error& error) {
  return error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_HOST_MEMORY;
}

}  // namespace clbench
