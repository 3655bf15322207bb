// The kernels of kernels/dgemm, as the host knows them.
#pragma once

#include "gemm/tensor_cores.hpp"

namespace bench::dgemm {

struct Rung {
  enum class Kind { slow, slow_with_vectors, portable, for_cpus, tensor };

  const char* name;
  Kind kind;
  const char* file;
  const char* float_file = file;  ///< one that wraps `file`, where floats have tunables of their own

  /// Whether it is there to show one step of the ladder, with a single size of tile.
  [[nodiscard]] bool is_lower() const { return kind == Kind::slow || kind == Kind::slow_with_vectors; }
  /// Whether it takes the tiles of waves.hpp, and can be cut along k.
  [[nodiscard]] bool works_in_waves() const { return kind == Kind::portable || kind == Kind::tensor; }
};

inline constexpr Rung kNaive{"naive", Rung::Kind::slow, "dgemm/naive.cl"};
inline constexpr Rung kTiled{"tiled", Rung::Kind::slow, "dgemm/tiled.cl"};
inline constexpr Rung kCoarse{"coarse", Rung::Kind::slow, "dgemm/coarse.cl"};
inline constexpr Rung kVector{"vector", Rung::Kind::slow_with_vectors, "dgemm/vector.cl"};
inline constexpr Rung kRegister{"register", Rung::Kind::portable, "dgemm/register.cl", "sgemm/register.cl"};
inline constexpr Rung kCpu{"cpu", Rung::Kind::for_cpus, "dgemm/cpu.cl", "sgemm/cpu.cl"};
inline constexpr Rung kTensor{"tensor", Rung::Kind::tensor, "dgemm/tensor.cl"};
inline constexpr Rung kHalves{"portable", Rung::Kind::portable, "hgemm/portable.cl"};

/// The fastest for doubles on this device, or with `portable` the fastest that is not for NVIDIA alone.
inline Rung best_rung(const clbench::Device& device, bool portable = false) {
  return !portable && has_tensor_cores(device) ? kTensor : device.is_cpu() ? kCpu : kRegister;
}

}  // namespace bench::dgemm
