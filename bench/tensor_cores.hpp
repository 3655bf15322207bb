#pragma once

#include <clbench/clbench.hpp>

namespace bench {

/// fp64 mma.sync and cp.async came with compute capability 8.0.
inline bool has_tensor_cores(const clbench::Device& device) { return device.nvidia_sm >= 80; }

/// With --build-options=-DEMULATE_PTX any device can check the kernels that use them.
inline void require_tensor_cores(const clbench::Setup& setup) {
  setup.require_fp64();
  if (has_tensor_cores(setup.device()) || setup.build_options().find("-DEMULATE_PTX") != std::string::npos)
    return;
  throw clbench::Unsupported("needs fp64 tensor cores (NVIDIA, compute capability 8.0)");
}

}  // namespace bench
