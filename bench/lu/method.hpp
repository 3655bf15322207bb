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

/// A launch for each column, on vectors of `width` doubles. `a.ld` is a multiple of `width`.
Method eliminate(clbench::Setup& setup, const Matrix& a, size_t n, size_t width);

/// Strips, panels and matrix products. `a.ld` is even.
Method blocked(clbench::Setup& setup, const Matrix& a, size_t n, bool pivoting);

}  // namespace bench::lu
