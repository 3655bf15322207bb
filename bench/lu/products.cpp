#include "lu/products.hpp"

#include <algorithm>

namespace bench::lu {

Products::Products(const clbench::Device& device, Fallbacks& fallbacks, Method& method, Matrix a,
                   bool portable)
    : device_(device),
      fallbacks_(fallbacks),
      method_(method),
      a_(std::move(a)),
      rung_(dgemm::best_rung(device, portable)) {}

void Products::subtract(const char* name, Range rows, Range columns, Range through) {
  if (rows.size() == 0 || columns.size() == 0 || through.size() == 0) return;
  const size_t share = share_of(device_, rows.size(), columns.size());
  if (!by_share_.contains(share)) {
    const bool for_cpus = rung_.kind == dgemm::Rung::Kind::for_cpus;
    const Tile tile = for_cpus ? cpu_tile_for_share(device_, share, sizeof(double)) : tile_for_share(share);
    by_share_[share] = gemm_kernel(fallbacks_, rung_.file, {.tile = tile});
  }
  const Product<double> product{rows.size(),
                                columns.size(),
                                through.size(),
                                -1,
                                a_.from(rows.begin, through.begin),
                                a_.from(through.begin, columns.begin),
                                1,
                                a_.from(rows.begin, columns.begin)};
  method_.commands.emplace_back(
      [=, kernel = by_share_[share]](clbench::Run& run) { launch_gemm(run.named(name), kernel, product); });
}

Range panel_from(size_t start, size_t n, const clbench::Kernel& kernel, size_t unit) {
  const size_t left = n - start;
  if (left <= kernel.number_or("HOST_LAST", 0)) return {start, n};
  // Whole multiples of the least width keep the products' tiles whole.
  const size_t least = clbench::round_up(kernel.number("HOST_PANEL"), unit);
  const size_t width = least * std::max<size_t>(left / kernel.number("HOST_PANELS") / least, 1);
  return {start, std::min(start + width, n)};
}

}  // namespace bench::lu
