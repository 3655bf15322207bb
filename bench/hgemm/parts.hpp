// The scratch space of a product that is cut along k, and the launch that adds it up.
#pragma once

#include <algorithm>
#include <bit>

#include "gemm/gemm.hpp"

namespace bench::hgemm {

/// `count` parts of rows × columns sums: see kernels/hgemm/add_parts.cl. One part needs no space and no
/// launch.
class Parts {
 public:
  Parts() = default;
  Parts(clbench::Setup& setup, size_t count, size_t rows, size_t columns) : count_(count) {
    const size_t each = rows * clbench::round_up(columns, 8);
    sums_ = setup.output<float>("parts", count > 1 ? count * each : 1);
    if (count == 1) return;
    // Each hand takes about four parts, while a work-group still reads eight neighbouring vectors or more.
    const size_t items = std::bit_floor(std::min<size_t>(setup.device().max_group, 256));
    const size_t hands = std::min(std::bit_ceil(clbench::ceil_div(count, 4)), clbench::ceil_div(items, 8));
    add_ =
        setup.kernel("hgemm/add_parts.cl", "add_parts", fmt::format("-DITEMS={} -DHANDS={}", items, hands));
    grid_ = add_.groups(clbench::ceil_div(each / 4, items / hands));
  }

  [[nodiscard]] const clbench::Buffer<float>& sums() const { return sums_; }

  /// C = alpha · the parts' total + beta · C.
  void add_up(clbench::Run& run, const Product<Half>& product) const {
    if (count_ == 1) return;
    const auto& [m, n, k, alpha, a, b, beta, c] = product;
    run.launch(add_, grid_, as_int(m), as_int(n), as_int(count_), sums_, alpha, beta, c.buffer, c.offset,
               c.ld);
  }

 private:
  size_t count_ = 1;
  clbench::Buffer<float> sums_;
  clbench::Kernel add_;
  clbench::Grid grid_;
};

}  // namespace bench::hgemm
