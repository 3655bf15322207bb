// Launching the kernels of kernels/dgemm, for the Dgemm and Sgemm families and for LU's updates.
#pragma once

#include <cstddef>
#include <string>

#include <clbench/clbench.hpp>

#include "fallback/fallback.hpp"
#include "gemm/elements.hpp"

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
  /// Whether every row starts on a multiple of so many bytes.
  [[nodiscard]] bool is_aligned(size_t bytes = 16) const { return (offset | ld) * sizeof(T) % bytes == 0; }
};

/// C = alpha · op(A) · op(B) + beta · C, where op(A) is m×k and op(B) is k×n.
template <class T>
struct Product {
  size_t m = 0;
  size_t n = 0;
  size_t k = 0;
  RealOf<T> alpha = 1;
  Matrix<T> a;
  Matrix<T> b;
  RealOf<T> beta = 0;
  Matrix<T> c;
};

/// A product of row-major matrices, with what its `op`s are.
template <class T>
struct Operation {
  Product<T> product;
  bool trans_a = false;
  bool trans_b = false;
};

/// The part of C that one work-group computes.
struct Tile {
  size_t rows = 0;
  size_t columns = 0;

  bool operator==(const Tile&) const = default;
};

/// What a kernel is compiled for. kernels/dgemm/common.cl explains each.
struct GemmForm {
  bool single = false;
  bool trans_a = false;
  bool trans_b = false;
  bool aligned = true;
  bool long_rows = false;
  Tile tile = {};  ///< none for a kernel that has only one
  bool alone = false;
  bool split = false;
  bool gated = false;
};

constexpr size_t kSmallestShare = 1024;
constexpr size_t kLargestShare = 16384;
constexpr size_t kVastShare = 524288;  ///< the one step beyond that, for a CPU's far larger tiles

/// The elements of an m×n result for each compute unit, to the nearest power of two.
size_t share_of(const clbench::Device& device, size_t m, size_t n);

/// The tile for a share, of register.cl or tensor.cl. A larger one would leave some of the compute units
/// idle.
Tile tile_for_share(size_t share);

/// The same for cpu.cl. Larger tiles pack A and B less often.
Tile cpu_tile_for_share(const clbench::Device& device, size_t share, size_t element_bytes);

/// The -D options for a form.
std::string defines_for(const GemmForm& form);

clbench::Kernel gemm_kernel(Fallbacks& fallbacks, const std::string& file, const GemmForm& form);

/// For a size that is known to fit.
inline cl_int as_int(size_t value) { return static_cast<cl_int>(value); }

/// For a kernel with `more` parameters after the product's.
template <class T, class... Args>
clbench::Step launch_gemm(clbench::Run& run, const clbench::Kernel& kernel, const clbench::Grid& grid,
                          const Product<T>& product, const Args&... more) {
  const auto& [m, n, k, alpha, a, b, beta, c] = product;
  return run.launch(kernel, grid, as_int(m), as_int(n), as_int(k), alpha, a.buffer, a.offset, a.ld, b.buffer,
                    b.offset, b.ld, beta, c.buffer, c.offset, c.ld, more...);
}

template <class T>
clbench::Step launch_gemm(clbench::Run& run, const clbench::Kernel& kernel, const Product<T>& product) {
  return launch_gemm(run, kernel, kernel.cover(product.n, product.m), product);
}

}  // namespace bench
