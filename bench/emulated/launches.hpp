// The launches of a product of doubles by residues (kernels/emulated/common.cl). All of them are enqueued
// every time. The device chooses the number of moduli, and either the residues' kernels or the native one end
// at once.
#pragma once

#include <string>

#include "dgemm/launches.hpp"
#include "emulated/moduli.hpp"
#include "gemm/matrix_loop.hpp"

namespace bench::emulated {

class Launches {
 public:
  Launches(clbench::Setup& setup, const Operation<double>& operation);

  void operator()(clbench::Run& run) const;

  /// Which path the last run took, and why.
  [[nodiscard]] std::string label_after_run() const;

 private:
  /// The rows of op(A) or the columns of op(B), and all that is derived from them.
  struct Operand {
    Matrix<double> matrix;
    size_t rows = 0;
    size_t padded_rows = 0;
    size_t row_step = 0;
    size_t k_step = 0;
    clbench::Buffer<cl_ulong4> tallies;
    clbench::Buffer<double> inverse_norms;
    clbench::Buffer<cl_float2> verdicts;
    clbench::Buffer<cl_uchar> residues;
  };

  Operand make_operand(clbench::Setup& setup, const std::string& name, const Matrix<double>& matrix,
                       size_t rows, size_t tile_side, bool k_along_rows) const;
  void survey(clbench::Run& run, const Operand& operand) const;
  void split(clbench::Run& run, const Operand& operand, size_t first, size_t depth) const;
  void add_stretch(clbench::Run& run, size_t first, size_t depth) const;

  Product<double> product_;
  Fallbacks fallbacks_;
  dgemm::Rung native_rung_;
  dgemm::Launches<double> native_;
  clbench::Kernel survey_, weigh_, decide_, split_, join_;
  LoopKernel products_;
  clbench::Grid products_grid_;
  Operand a_, b_;
  clbench::Buffer<System> systems_;
  clbench::Buffer<cl_int> choice_;
  clbench::Buffer<cl_uchar> results_;
  clbench::Buffer<cl_uchar> maps_;
};

}  // namespace bench::emulated
