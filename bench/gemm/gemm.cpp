#include "gemm/gemm.hpp"

#include <array>

namespace bench {

size_t share_of(const clbench::Device& device, size_t m, size_t n) {
  const size_t each = clbench::elements(m, n) / device.compute_units;
  if (device.is_cpu() && each >= kVastShare) return kVastShare;
  size_t share = kLargestShare;
  while (share > kSmallestShare && each < share * 3 / 4) share /= 2;
  return share;
}

Tile tile_for_share(size_t share) {
  if (share < kSmallestShare) return {16, 32};
  return {share >= 8192   ? 128U
          : share >= 2048 ? 64U
                          : 32U,
          share >= 16384  ? 128U
          : share >= 4096 ? 64U
                          : 32U};
}

Tile cpu_tile_for_share(const clbench::Device& device, size_t share, size_t element_bytes) {
  const size_t step = share < kLargestShare ? 0 : share == kLargestShare || !device.is_cpu() ? 1 : 2;
  constexpr std::array<size_t, 3> kRows = {48, 264, 516};
  constexpr std::array<size_t, 3> kRowBytes = {128, 1024, 2048};
  return {device.is_cpu() ? kRows.at(step) : 24, kRowBytes.at(step) / element_bytes};
}

std::string defines_for(const GemmForm& form) {
  return fmt::format(
      "{}-DTRANS_A={:d} -DTRANS_B={:d} -DALIGNED={:d} -DLONG_ROWS={:d} -DWANTED_Y={} -DWANTED_X={}{}{}{}",
      form.single ? "-DSINGLE=1 " : "", form.trans_a, form.trans_b, form.aligned, form.long_rows,
      form.tile.rows, form.tile.columns, form.alone ? " -DALONE=1" : "", form.split ? " -DSPLIT=1" : "",
      form.gated ? " -DGATED=1" : "");
}

clbench::Kernel gemm_kernel(Fallbacks& fallbacks, const std::string& file, const GemmForm& form) {
  return fallbacks.kernel({file, form.single ? "sgemm" : "dgemm"}, defines_for(form));
}

}  // namespace bench
