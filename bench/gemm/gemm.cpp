#include "gemm/gemm.hpp"

namespace bench {

size_t share_of(const clbench::Device& device, size_t m, size_t n) {
  const size_t each = clbench::elements(m, n) / device.compute_units;
  if (device.is_cpu() && each >= kVastShare) return kVastShare;
  size_t share = kLargestShare;
  while (share > kSmallestShare && each < share * 3 / 4) share /= 2;
  return share;
}

std::string defines_for(const GemmForm& form) {
  return fmt::format(
      "{}-DTRANS_A={:d} -DTRANS_B={:d} -DALIGNED={:d} -DLONG_ROWS={:d} -DSHARE={} -DWIDE={:d}{}",
      form.single ? "-DSINGLE=1 " : "", form.trans_a, form.trans_b, form.aligned, form.long_rows, form.share,
      form.wide, form.split ? " -DSPLIT=1" : "");
}

clbench::Kernel gemm_kernel(Fallbacks& fallbacks, const std::string& file, const GemmForm& form) {
  return fallbacks.kernel({file, form.single ? "sgemm" : "dgemm"}, defines_for(form));
}

}  // namespace bench
