// The ways to factor a matrix in place on the device.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "gemm/gemm.hpp"

namespace bench::lu {

using Matrix = bench::Matrix<double>;

/// The commands of one factorisation, worked out during set-up.
struct Method {
  std::vector<std::function<void(clbench::Run&)>> commands;
  /// With pivoting: for each row, the row that it changed places with.
  std::optional<clbench::Buffer<cl_int>> pivots;
};

/// Appends a launch of a kernel whose first parameters are the matrix, n, its leading dimension and `first`.
template <class... Args>
void add_launch(Method& method, const clbench::Kernel& kernel, const clbench::Grid& grid, const Matrix& a,
                size_t n, size_t first, const Args&... more) {
  method.commands.emplace_back([=](clbench::Run& run) {
    run.launch(kernel, grid, a.buffer, static_cast<cl_int>(n), a.ld, static_cast<cl_int>(first), more...);
  });
}

/// A launch for each column, on vectors of `width` doubles. `a.ld` is a multiple of `width`.
Method eliminate(clbench::Setup& setup, const Matrix& a, size_t n, size_t width);

/// Without pivoting, for tensor cores. Throws TooLarge where the device refuses its kernel. `a.ld` is even.
Method flowing(clbench::Setup& setup, Fallbacks& fallbacks, const Matrix& a, size_t n);

/// Strips, panels and matrix products. `a.ld` is even. `portable` leaves out the kernels for NVIDIA alone.
Method blocked(clbench::Setup& setup, const Matrix& a, size_t n, bool pivoting, bool portable);

}  // namespace bench::lu
