// The launch of a product that has only a few rows or columns, as a matrix times so many vectors.
#pragma once

#include <algorithm>
#include <bit>
#include <tuple>

#include <fmt/ranges.h>

#include "gemm/gemm.hpp"
#include "gemv/slots.hpp"
#include "gemv/teams.hpp"

namespace bench::gemv {

/// A matrix whose rows and columns may each lie any distance apart.
template <class T>
struct Strided {
  clbench::Buffer<T> buffer;
  size_t offset = 0;
  size_t row_step = 0;
  size_t column_step = 1;
};

/// Y = alpha · M · X + beta · Y. The rows of `x` and `y` are the vectors.
template <class T>
struct VectorProducts {
  size_t m = 0;
  size_t k = 0;
  size_t vectors = 1;
  bool k_along_rows = true;
  RealOf<T> alpha = 1;
  Matrix<T> matrix;
  Strided<T> x;
  RealOf<T> beta = 0;
  Strided<T> y;

  [[nodiscard]] Job job() const {
    // What one load takes must be aligned and whole: in the matrix, and along the rows in X as well.
    const size_t places =
        matrix.offset | matrix.ld | (k_along_rows ? k | x.offset | (vectors > 1 ? x.row_step : 0) : m);
    const size_t alignment = size_t{1} << std::countr_zero(places);
    return {m, k, vectors, sizeof(T), k_along_rows, alignment, x.column_step == 1};
  }
};

/// The vectors are the columns of B and C, or else the rows of A and C, whichever are fewer.
template <class T>
VectorProducts<T> as_vector_products(const Operation<T>& operation) {
  const auto& [m, n, k, alpha, a, b, beta, c] = operation.product;
  const auto vectors_of = [](const Matrix<T>& matrix, bool are_rows) {
    return Strided<T>{matrix.buffer, matrix.offset, are_rows ? matrix.ld : 1, are_rows ? 1 : matrix.ld};
  };
  const bool of_columns = n <= m;
  const Matrix<T>& matrix = of_columns ? a : b;
  const Strided<T> x = of_columns ? vectors_of(b, operation.trans_b) : vectors_of(a, !operation.trans_a);
  const bool k_along_rows = of_columns ? !operation.trans_a : operation.trans_b;
  return {
      std::max(m, n), k, std::min(m, n), k_along_rows, alpha, matrix, x, beta, vectors_of(c, !of_columns)};
}

template <class T>
class Launch {
 public:
  Launch(clbench::Setup& setup, VectorProducts<T> products) : products_(std::move(products)) {
    const Job job = products_.job();
    const Teams teams = choose_teams(setup.device(), job);
    std::string defines =
        fmt::format("-DELEMENT_BYTES={} -DVECTORS={} {}", sizeof(T), job.vectors, teams.defines());
    if (is_worth_own_build(setup.device(), job))
      defines += fmt::format(" -DSHAPE={}", fmt::join(shape(), ","));
    kernel_ = setup.kernel(job.k_along_rows ? "gemv/rows.cl" : "gemv/columns.cl", "gemv", defines);
    grid_ = teams.grid(kernel_, job.m, job.k_along_rows);
    parts_ = teams.parts;
    slots_ = make_slots<RealOf<T>>(setup, parts_, job.m * job.vectors);
  }

  [[nodiscard]] size_t parts() const { return parts_; }

  void operator()(clbench::Run& run) const {
    const VectorProducts<T>& p = products_;
    const auto launch = [&](auto... shape) {
      run.launch(kernel_, grid_, p.matrix.buffer, p.x.buffer, p.y.buffer, slots_, p.alpha, p.beta, shape...);
    };
    std::apply(launch, shape());
  }

 private:
  /// The parameters that SHAPE stands for.
  [[nodiscard]] auto shape() const {
    const auto& [m, k, vectors, k_along_rows, alpha, matrix, x, beta, y] = products_;
    return std::tuple(as_int(m), as_int(k), matrix.offset, matrix.ld, x.offset, x.column_step, x.row_step,
                      y.offset, y.column_step, y.row_step);
  }

  VectorProducts<T> products_;
  size_t parts_ = 1;
  clbench::Kernel kernel_;
  clbench::Grid grid_;
  Slots<RealOf<T>> slots_;
};

/// Whether a product has so few rows or columns that this launch beats any tile.
template <class T>
bool is_thin(const Product<T>& product) {
  constexpr size_t kMostVectors = std::is_same_v<T, Half> ? 1 : std::is_same_v<T, float> ? 8 : 4;
  return std::min(product.m, product.n) <= kMostVectors;
}

/// The launch for such a product. The row's label says so.
template <class T>
Launch<T> thin_launch(clbench::Setup& setup, const Operation<T>& operation) {
  Launch<T> launch(setup, as_vector_products(operation));
  setup.label(launch.parts() == 1 ? "as Gemv" : fmt::format("as Gemv, in {} parts", launch.parts()));
  return launch;
}

}  // namespace bench::gemv
