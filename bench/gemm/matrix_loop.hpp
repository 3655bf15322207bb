// Chooses among the main loops of kernels/matrix/tasks.cl, and gives them what they need.
#pragma once

#include <algorithm>
#include <string>

#include "gemm/gemm.hpp"

namespace bench {

enum class Loop { plain, mma, wgmma };

inline Loop best_loop(const clbench::Device& device) {
  return device.nvidia_sm == 90 ? Loop::wgmma : device.nvidia_sm >= 80 ? Loop::mma : Loop::plain;
}

inline const char* name_of(Loop loop) {
  return loop == Loop::wgmma ? "wgmma" : loop == Loop::mma ? "mma.sync" : "plain OpenCL C";
}

inline std::string defines_for(Loop loop) {
  return loop == Loop::wgmma ? "-DLOOP_WGMMA -DPATCH_PTX" : loop == Loop::mma ? "-DLOOP_MMA" : "-DLOOP_PLAIN";
}

/// Returns `build(loop)`. Where the driver cannot be given wgmma, it takes mma.sync and says why in the
/// label.
template <class Build>
auto build_or_step_down(Fallbacks& fallbacks, Loop loop, Build build) {
  try {
    return build(loop);
  } catch (const clbench::PatchRefused& refusal) {
    fallbacks.note(fmt::format("{}, since {}", name_of(Loop::mma), refusal.what()));
    return build(Loop::mma);
  }
}

/// A kernel that is built on one of the loops.
struct LoopKernel {
  static constexpr size_t kSlabBytes = 128;
  static constexpr size_t kBoxLines = 64;

  clbench::Kernel kernel;
  Loop loop = Loop::plain;

  [[nodiscard]] Tile tile() const { return {kernel.tile("TILE_Y"), kernel.tile("TILE_X")}; }

  /// With wgmma a work-group fills its compute unit and stays for many tasks. Otherwise each task has its
  /// own.
  [[nodiscard]] clbench::Grid grid(const clbench::Device& device, size_t m, size_t n, size_t layers) const {
    const size_t tasks = clbench::ceil_div(m, tile().rows) * clbench::ceil_div(n, tile().columns) * layers;
    return kernel.groups(loop == Loop::wgmma ? std::min<size_t>(tasks, device.compute_units) : tasks);
  }
};

/// Room for the two tensor maps of each work-group: see kernels/matrix/copy_engine.cl.
inline clbench::Buffer<cl_uchar> tensor_maps(clbench::Setup& setup) {
  return setup.output<cl_uchar>("tensor maps", 256 * setup.device().compute_units);
}

}  // namespace bench
