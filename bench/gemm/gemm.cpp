#include "gemm/gemm.hpp"

namespace bench {

size_t share_of(const clbench::Device& device, size_t m, size_t n) {
  const size_t each = clbench::elements(m, n) / device.compute_units;
  size_t share = kLargestShare;
  while (share > kSmallestShare && each < share * 3 / 4) share /= 2;
  return share;
}

clbench::Kernel gemm_kernel(clbench::Setup& setup, const std::string& file, const GemmForm& form) {
  return setup.kernel(file, "dgemm",
                      fmt::format("-DTRANS_A={:d} -DTRANS_B={:d} -DALIGNED={:d} -DLONG_ROWS={:d} -DSHARE={}",
                                  form.trans_a, form.trans_b, form.aligned, form.long_rows, form.share));
}

clbench::Step launch_gemm(clbench::Run& run, const clbench::Kernel& kernel, const Product& product) {
  const auto& [m, n, k, alpha, a, b, beta, c] = product;
  return run.launch(kernel, kernel.cover(n, m), static_cast<cl_int>(m), static_cast<cl_int>(n),
                    static_cast<cl_int>(k), alpha, a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld, beta,
                    c.buffer, c.offset, c.ld);
}

}  // namespace bench
