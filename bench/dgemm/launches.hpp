// The launches of one product: one over all its tiles, or two where the last wave is cut along k.
#pragma once

#include <functional>

#include "dgemm/rungs.hpp"
#include "dgemm/waves.hpp"
#include "gemm/gemm.hpp"

namespace bench::dgemm {

/// What is not left to the launches' own choice.
struct Wishes {
  size_t share = 0;    ///< see `share_of`; it sets the size of the tiles
  bool gated = false;  ///< see GATED in kernels/dgemm/common.cl
};

template <class T>
class Launches {
 public:
  Launches(clbench::Setup& setup, Fallbacks& fallbacks, const Rung& rung, const Operation<T>& operation,
           Wishes wishes);

  void operator()(clbench::Run& run) const;
  void enqueue_gated(clbench::Run& run, const clbench::Buffer<cl_int>& gate) const;

 private:
  void add_parts(clbench::Run& run) const;

  Product<T> product_;
  clbench::Kernel multiply_;
  clbench::Kernel add_;
  Tile tile_;
  Waves waves_;
  clbench::Buffer<T> parts_;
};

/// A rung's launches. The upper rungs hand a thin product to Gemv's kernels, unless a share forces their
/// tiles.
template <class T>
std::function<void(clbench::Run&)> plan_rung(clbench::Setup& setup, const Rung& rung,
                                             const Operation<T>& operation, size_t share);

}  // namespace bench::dgemm
