#include "hgemm/launches.hpp"

#include "gemm/tensor_cores.hpp"

namespace bench::hgemm {
namespace {

constexpr size_t kVector = 8;  // halves in 16 bytes
constexpr size_t kLine = 64;   // and in a cache line

// The value of OUTPUT.
const char* output_of(const Product<Half>& product, size_t layers) {
  if (layers > 1) return "TO_PARTS";
  return product.beta == 0 && product.c.is_aligned() && product.n % kVector == 0 ? "TO_VECTORS"
                                                                                 : "TO_ELEMENTS";
}

}  // namespace

Launches::Launches(clbench::Setup& setup, const Operation<Half>& operation, Loop loop)
    : product_(operation.product) {
  const size_t m = product_.m;
  const size_t n = product_.n;
  const size_t k = product_.k;
  if (std::max({m, n, k}) > size_t{1} << 29U) throw clbench::Unsupported("m, n and k can be at most 2^29");
  align(setup, "packed A", product_.a, operation.trans_a ? k : m, operation.trans_a ? m : k);
  align(setup, "packed B", product_.b, operation.trans_b ? n : k, operation.trans_b ? k : n);

  Fallbacks fallbacks(setup);
  const size_t slabs = clbench::ceil_div(k, kSlabDepth);
  size_t layers = 1;
  multiply_ = build_or_step_down(fallbacks, loop, [&](Loop tried) {
    const Tiling tiling = choose_tiling(m, n, k, setup.device().compute_units, tried);
    layer_slabs_ = clbench::ceil_div(slabs, tiling.layers);
    layers = clbench::ceil_div(slabs, layer_slabs_);
    const Loop taken = emulates_ptx(setup) ? Loop::plain : tried;
    const std::string defines =
        fmt::format("{} -DTRANS_A={:d} -DTRANS_B={:d} -DWANTED_Y={} -DWANTED_X={} -DOUTPUT={}",
                    defines_for(taken), operation.trans_a, operation.trans_b, tiling.tile.rows,
                    tiling.tile.columns, output_of(product_, layers));
    return LoopKernel{
        fallbacks.kernel({tried == Loop::wgmma ? "hgemm/wgmma.cl" : "hgemm/mma.cl", "hgemm"}, defines),
        taken};
  });
  grid_ = multiply_.grid(setup.device(), m, n, layers);
  parts_ = {setup, layers, m, n};
  maps_ = tensor_maps(setup);

  fallbacks.name_path(fmt::format("tiles of {}x{}{}{}", multiply_.tile().rows, multiply_.tile().columns,
                                  layers > 1 ? fmt::format(", in {} parts", layers) : "",
                                  packings_.empty() ? "" : ", packed first"));
}

void Launches::align(clbench::Setup& setup, const char* name, Matrix<Half>& operand, size_t rows,
                     size_t columns) {
  if (operand.is_aligned()) return;
  pack_ = setup.kernel("hgemm/pack.cl", "pack");
  const size_t ld = clbench::round_up(columns, columns > kLine ? kLine : kVector);
  const Matrix<Half> packed{setup.output<Half>(name, clbench::elements(rows, ld)), 0, ld};
  packings_.push_back({operand, rows, columns, packed});
  operand = packed;
}

void Launches::operator()(clbench::Run& run) const {
  for (const auto& [from, rows, columns, to] : packings_) {
    run.launch(pack_, pack_.cover(to.buffer.size() / kVector), from.buffer, from.offset, from.ld,
               as_int(rows), as_int(columns), to.buffer, as_int(to.ld / kVector));
  }
  launch_gemm(run, multiply_.kernel, grid_, product_, as_int(layer_slabs_), parts_.sums(), maps_);
  parts_.add_up(run, product_);
}

}  // namespace bench::hgemm
