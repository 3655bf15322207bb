// The arguments that the application has given its kernels. They are noted only for a capture.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "driver.hpp"

namespace clbench::layer {

struct Sampler {
  cl_addressing_mode addressing = 0;
  cl_filter_mode filter = 0;
  cl_bool normalized = CL_FALSE;
};

struct Argument {
  size_t size = 0;
  std::string bytes{};               ///< empty for `local` memory, and perhaps for a null pointer
  cl_mem memory = nullptr;           ///< where the bytes are the handle of a memory object
  std::optional<Sampler> sampler{};  ///< the same for a sampler
  bool is_address = false;           ///< of shared virtual memory
};

struct Arguments {
  std::map<cl_uint, Argument> by_index;
  bool reaches_further = false;  ///< the application has said that the kernel follows pointers
};

/// For a new kernel. `original` is the one that it is a clone of, or null.
void start_arguments(cl_kernel kernel, cl_kernel original);

/// Notes an argument that was given as an address, if `status` is success, and returns that.
cl_int pointer_set(cl_kernel kernel, cl_uint index, const void* pointer, cl_int status);

Arguments arguments_of(cl_kernel kernel);

}  // namespace clbench::layer
