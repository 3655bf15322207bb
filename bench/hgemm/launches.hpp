// The launches of a product of halves on the matrix units: see kernels/hgemm/product.cl.
#pragma once

#include <vector>

#include "hgemm/parts.hpp"
#include "hgemm/tiling.hpp"

namespace bench::hgemm {

class Launches {
 public:
  /// `loop` is mma or wgmma. Under -DEMULATE_PTX the plain loop stands in for either.
  Launches(clbench::Setup& setup, const Operation<Half>& operation, Loop loop);

  void operator()(clbench::Run& run) const;

 private:
  /// An operand that is copied first, since its rows are not aligned.
  struct Packing {
    Matrix<Half> from;
    size_t rows;
    size_t columns;
    Matrix<Half> to;
  };

  void align(clbench::Setup& setup, const char* name, Matrix<Half>& operand, size_t rows, size_t columns);

  Product<Half> product_;
  std::vector<Packing> packings_;
  clbench::Kernel pack_;
  LoopKernel multiply_;
  clbench::Grid grid_;
  size_t layer_slabs_ = 0;
  Parts parts_;
  clbench::Buffer<cl_uchar> maps_;
};

}  // namespace bench::hgemm
