// The data and the check that every variant of Dgemm, Sgemm and Hgemm shares.
#pragma once

#include <cstddef>

#include "dgemm/inputs.hpp"
#include "gemm/gemm.hpp"
#include "gemm/probe.hpp"

namespace bench::dgemm {

/// A product as its user states it.
struct Problem {
  size_t m = 0;
  size_t n = 0;
  size_t k = 0;
  bool column_major = false;
  bool trans_a = false;
  bool trans_b = false;
  double alpha = 1;
  double beta = 0;
  size_t offset = 0;   ///< of A; B and C lie three and five times as far into their buffers
  size_t padding = 0;  ///< likewise, added to the leading dimensions
  Inputs inputs = Inputs::uniform;
};

template <class T>
class Operands : public clbench::Fixture {
 public:
  Operands(clbench::Setup& setup, const Problem& problem, Sums sums = Sums::in_reals);

  [[nodiscard]] clbench::Work work() const override;
  void check() override;

 protected:
  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// The matrices as they are stored, in the problem's own layout.
  [[nodiscard]] const Product<T>& product() const { return product_; }
  /// The same memory as a row-major product: a column-major C is the row-major Cᵀ = op(B)ᵀ · op(A)ᵀ.
  [[nodiscard]] Operation<T> row_major() const;

 private:
  Problem problem_;
  Product<T> product_;
  Sums sums_;
};

extern template class Operands<Half>;
extern template class Operands<float>;
extern template class Operands<double>;

}  // namespace bench::dgemm
