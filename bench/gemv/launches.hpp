// The launches of a product that has only a few rows or columns, as a matrix times so many vectors.
#pragma once

#include <algorithm>

#include "gemv/parts.hpp"
#include "gemv/teams.hpp"

namespace bench::gemv {

/// Y = alpha · M · X + beta · Y. The rows of `x` and `y` are the vectors.
template <class T>
struct VectorProducts {
  Job job;
  RealOf<T> alpha = 1;
  Matrix<T> matrix;
  Strided<T> x;
  RealOf<T> beta = 0;
  Strided<T> y;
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
  Job job{std::max(m, n), k, std::min(m, n), sizeof(T), of_columns ? !operation.trans_a : operation.trans_b};
  // What one load takes must be aligned: a piece of X as well, or else a whole number of pieces of Y.
  const size_t also = job.k_along_rows ? x.offset | (job.vectors > 1 ? x.row_step : 0) : job.m;
  job.aligned = matrix.is_aligned() && also * sizeof(T) % 16 == 0;
  job.dense_x = x.column_step == 1;
  return {job, alpha, matrix, x, beta, vectors_of(c, !of_columns)};
}

template <class T>
class Launches {
 public:
  Launches(clbench::Setup& setup, VectorProducts<T> products) : products_(std::move(products)) {
    const Job& job = products_.job;
    Teams teams = choose_teams(setup.device(), job);
    const size_t round = teams.steps * teams.hands * (job.k_along_rows ? teams.width : 1);
    depth_ = clbench::round_up(clbench::ceil_div(job.k, teams.parts), round);
    teams.parts = clbench::ceil_div(job.k, depth_);
    kernel_ = setup.kernel(
        job.k_along_rows ? "gemv/rows.cl" : "gemv/columns.cl", "gemv",
        fmt::format("-DELEMENT_BYTES={} -DVECTORS={} {}", sizeof(T), job.vectors, teams.defines()));
    grid_ = kernel_.groups(clbench::ceil_div(job.m, teams.outputs(job.k_along_rows)), teams.parts);
    parts_ = {setup, teams.parts, job.vectors, job.m};
  }

  [[nodiscard]] size_t parts() const { return parts_.count(); }

  void operator()(clbench::Run& run) const {
    const auto& [job, alpha, matrix, x, beta, y] = products_;
    run.launch(kernel_, grid_, as_int(job.m), as_int(job.k), alpha, matrix.buffer, matrix.offset, matrix.ld,
               x.buffer, x.offset, x.column_step, x.row_step, beta, y.buffer, y.offset, y.column_step,
               y.row_step, as_int(depth_), parts_.sums());
    parts_.add_up(run, alpha, beta, y);
  }

 private:
  VectorProducts<T> products_;
  size_t depth_ = 0;
  clbench::Kernel kernel_;
  clbench::Grid grid_;
  Parts<T> parts_;
};

/// Whether a product has so few rows or columns that these launches beat any tile.
template <class T>
bool is_thin(const Product<T>& product) {
  constexpr size_t kMostVectors = std::is_same_v<T, Half> ? 1 : std::is_same_v<T, float> ? 8 : 4;
  return std::min(product.m, product.n) <= kMostVectors;
}

/// The launches for such a product. The row's label says so.
template <class T>
Launches<T> thin_launches(clbench::Setup& setup, const Operation<T>& operation) {
  Launches<T> launches(setup, as_vector_products(operation));
  setup.label(launches.parts() == 1 ? "as Gemv" : fmt::format("as Gemv, in {} parts", launches.parts()));
  return launches;
}

}  // namespace bench::gemv
