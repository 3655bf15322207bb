#pragma once

#include <clbench/clbench.hpp>

namespace bench {

/// NVIDIA's data-centre chips from the A100 on. The others accept fp64 mma.sync, but run it no faster than
/// plain arithmetic and have too little local memory for the tensor kernel.
inline bool has_tensor_cores(const clbench::Device& device) {
  return device.nvidia_sm == 80 || device.nvidia_sm == 90 || device.nvidia_sm == 100;
}

/// With --build-options=-DEMULATE_PTX any device can check the kernels that use them.
inline bool emulates_ptx(const clbench::Setup& setup) {
  return setup.build_options().find("-DEMULATE_PTX") != std::string::npos;
}

inline bool can_use_tensor_cores(const clbench::Setup& setup) {
  return has_tensor_cores(setup.device()) || emulates_ptx(setup);
}

inline void require_tensor_cores(const clbench::Setup& setup) {
  setup.require_fp64();
  if (can_use_tensor_cores(setup)) return;
  throw clbench::Unsupported("needs fp64 tensor cores (NVIDIA A100, H100 or the like)");
}

}  // namespace bench
