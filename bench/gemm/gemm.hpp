// Launching the kernels of kernels/dgemm, for the Dgemm family and for LU's updates.
#pragma once

#include <cstddef>
#include <string>

#include <clbench/clbench.hpp>

namespace bench {

/// A row-major matrix inside a buffer.
struct Matrix {
  clbench::Buffer<double> buffer;
  size_t offset = 0;
  size_t ld = 0;

  /// The part from this element on.
  [[nodiscard]] Matrix from(size_t row, size_t column) const {
    return {buffer, offset + row * ld + column, ld};
  }
};

/// C = alpha · op(A) · op(B) + beta · C, where op(A) is m×k and op(B) is k×n.
struct Product {
  size_t m = 0;
  size_t n = 0;
  size_t k = 0;
  double alpha = 1;
  Matrix a;
  Matrix b;
  double beta = 0;
  Matrix c;
};

/// What a kernel is compiled for. kernels/dgemm/common.cl explains each.
struct GemmForm {
  bool trans_a = false;
  bool trans_b = false;
  bool aligned = true;
  bool long_rows = false;
  size_t share = 0;
};

constexpr size_t kSmallestShare = 1024;
constexpr size_t kLargestShare = 16384;

/// The elements of an m×n result for each compute unit, to the nearest power of two.
size_t share_of(const clbench::Device& device, size_t m, size_t n);

clbench::Kernel gemm_kernel(clbench::Setup& setup, const std::string& file, const GemmForm& form);

clbench::Step launch_gemm(clbench::Run& run, const clbench::Kernel& kernel, const Product& product);

}  // namespace bench
