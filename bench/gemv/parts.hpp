// The scratch space of a product that is cut along k, and the launch that adds it up.
#pragma once

#include <algorithm>
#include <bit>

#include "gemm/gemm.hpp"

namespace bench::gemv {

/// The largest work-group that these kernels use.
inline size_t most_items(const clbench::Device& device) {
  return std::bit_floor(std::min<size_t>(device.max_group, 256));
}

/// A matrix whose rows and columns may each lie any distance apart.
template <class T>
struct Strided {
  clbench::Buffer<T> buffer;
  size_t offset = 0;
  size_t row_step = 0;
  size_t column_step = 1;
};

/// `count` parts of rows × columns sums: see kernels/gemv/add_parts.cl. One part needs no space and no
/// launch.
template <class T>
class Parts {
 public:
  using Real = RealOf<T>;

  Parts() = default;
  Parts(clbench::Setup& setup, size_t count, size_t rows, size_t columns)
      : count_(count), rows_(rows), columns_(columns) {
    const size_t each = rows * clbench::round_up(columns, 8);
    sums_ = setup.output<Real>("parts", count > 1 ? count * each : 1);
    if (count == 1) return;
    // Each hand takes about four parts, while a work-group still reads eight neighbouring vectors or more.
    const size_t items = most_items(setup.device());
    const size_t hands = std::min(std::bit_ceil(clbench::ceil_div(count, 4)), clbench::ceil_div(items, 8));
    add_ = setup.kernel("gemv/add_parts.cl", "add_parts",
                        fmt::format("-DELEMENT_BYTES={} -DITEMS={} -DHANDS={}", sizeof(T), items, hands));
    grid_ = add_.groups(clbench::ceil_div(each / 4, items / hands));
  }

  [[nodiscard]] size_t count() const { return count_; }
  [[nodiscard]] const clbench::Buffer<Real>& sums() const { return sums_; }

  /// to = alpha · the parts' total + beta · to.
  void add_up(clbench::Run& run, Real alpha, Real beta, const Strided<T>& to) const {
    if (count_ == 1) return;
    run.launch(add_, grid_, as_int(rows_), as_int(columns_), as_int(count_), sums_, alpha, beta, to.buffer,
               to.offset, to.row_step, to.column_step);
  }

 private:
  size_t count_ = 1;
  size_t rows_ = 0;
  size_t columns_ = 0;
  clbench::Buffer<Real> sums_;
  clbench::Kernel add_;
  clbench::Grid grid_;
};

}  // namespace bench::gemv
