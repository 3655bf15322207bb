// Launching the kernels of kernels/dgemm, for the Dgemm and Sgemm families and for LU's updates.
#pragma once

#include <cstddef>
#include <string>

#include <clbench/clbench.hpp>

#include "fallback/fallback.hpp"

namespace bench {

/// A row-major matrix inside a buffer.
template <class T>
struct Matrix {
  clbench::Buffer<T> buffer;
  size_t offset = 0;
  size_t ld = 0;

  /// The part from this element on.
  [[nodiscard]] Matrix from(size_t row, size_t column) const {
    return {buffer, offset + row * ld + column, ld};
  }
};

/// C = alpha · op(A) · op(B) + beta · C, where op(A) is m×k and op(B) is k×n.
template <class T>
struct Product {
  size_t m = 0;
  size_t n = 0;
  size_t k = 0;
  T alpha = 1;
  Matrix<T> a;
  Matrix<T> b;
  T beta = 0;
  Matrix<T> c;
};

/// What a kernel is compiled for. kernels/dgemm/common.cl explains each.
struct GemmForm {
  bool single = false;
  bool trans_a = false;
  bool trans_b = false;
  bool aligned = true;
  bool long_rows = false;
  size_t share = 0;
  bool wide = false;
  bool split = false;
};

constexpr size_t kSmallestShare = 1024;
constexpr size_t kLargestShare = 16384;
constexpr size_t kVastShare = 524288;  ///< the one step beyond that, for a CPU's far larger tiles

/// The elements of an m×n result for each compute unit, to the nearest power of two.
size_t share_of(const clbench::Device& device, size_t m, size_t n);

/// The -D options that say so.
std::string defines_for(const GemmForm& form);

clbench::Kernel gemm_kernel(Fallbacks& fallbacks, const std::string& file, const GemmForm& form);

/// For a kernel with `more` parameters after the product's.
template <class T, class... Args>
clbench::Step launch_gemm(clbench::Run& run, const clbench::Kernel& kernel, const clbench::Grid& grid,
                          const Product<T>& product, const Args&... more) {
  const auto& [m, n, k, alpha, a, b, beta, c] = product;
  return run.launch(kernel, grid, static_cast<cl_int>(m), static_cast<cl_int>(n), static_cast<cl_int>(k),
                    alpha, a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld, beta, c.buffer, c.offset, c.ld,
                    more...);
}

template <class T>
clbench::Step launch_gemm(clbench::Run& run, const clbench::Kernel& kernel, const Product<T>& product) {
  return launch_gemm(run, kernel, kernel.cover(product.n, product.m), product);
}

}  // namespace bench
