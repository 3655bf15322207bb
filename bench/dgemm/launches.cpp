#include "dgemm/launches.hpp"

#include <algorithm>
#include <bit>

#include "gemm/tensor_cores.hpp"
#include "gemv/launch.hpp"

namespace bench::dgemm {
namespace {

constexpr size_t kVector = 16;  // bytes
constexpr size_t kCacheLine = 128;

template <class T>
Job job_of(const clbench::Device& device, const Rung& rung, const Product<T>& p) {
  const Traits& traits = rung.kind == Rung::Kind::tensor ? kTensorTraits
                         : std::is_same_v<T, double>     ? kDoubleTraits
                                                         : kFloatTraits;
  const auto aligned_to = [&](size_t bytes) { return p.a.is_aligned(bytes) && p.b.is_aligned(bytes); };
  return {p.m, p.n, p.k, aligned_to(kVector), aligned_to(kCacheLine), device.compute_units, traits};
}

// See ALONE in kernels/dgemm/common.cl.
bool is_alone(const Job& job, Tile tile) {
  constexpr size_t kSmallArea = 2048;
  constexpr size_t kLongSum = 128;
  const auto [whole, cut, parts, depth] = choose_waves(job, tile);
  return tile.rows * tile.columns <= kSmallArea && whole + cut * parts <= job.units &&
         (cut == 0 ? job.k : depth) >= kLongSum;
}

// A kernel is not told what it has no use for, which saves builds.
template <class T>
GemmForm form_of(const clbench::Device& device, const Rung& rung, const Operation<T>& operation,
                 Wishes wishes) {
  const auto& [m, n, k, alpha, a, b, beta, c] = operation.product;
  GemmForm form{.single = !std::is_same_v<T, double>,
                .trans_a = operation.trans_a,
                .trans_b = operation.trans_b,
                .gated = wishes.gated};
  if (rung.kind != Rung::Kind::slow && rung.kind != Rung::Kind::for_cpus) {
    form.aligned = a.is_aligned() && b.is_aligned() && c.is_aligned();
    // `tensor` reads whole pairs, and here nothing is known of what follows a row.
    if (rung.kind == Rung::Kind::tensor && ((form.trans_a ? m : k) | (form.trans_b ? k : n)) % 2 != 0)
      form.aligned = false;
    form.long_rows = std::max(a.ld, b.ld) > size_t{1} << 20U;
  }
  if (rung.is_lower()) return form;
  const size_t share = wishes.share != 0 ? wishes.share : device.is_cpu() ? share_of(device, m, n) : 0;
  if (rung.kind == Rung::Kind::for_cpus) {
    form.tile = cpu_tile_for_share(device, share, sizeof(T));
  } else if (share != 0) {
    form.tile = tile_for_share(share);
  } else {
    const Job job = job_of(device, rung, operation.product);
    form.tile = choose_tile(job);
    form.alone = rung.kind == Rung::Kind::tensor && is_alone(job, form.tile);
  }
  return form;
}

}  // namespace

template <class T>
Launches<T>::Launches(clbench::Setup& setup, Fallbacks& fallbacks, const Rung& rung,
                      const Operation<T>& operation, Wishes wishes)
    : product_(operation.product) {
  const char* file = std::is_same_v<T, float> ? rung.float_file : rung.file;
  GemmForm form = form_of(setup.device(), rung, operation, wishes);
  multiply_ = gemm_kernel(fallbacks, file, form);
  // The kernel knows its tile, which a fallback or a tunable may have changed.
  tile_ = {multiply_.tile_or("TILE_Y", 1), multiply_.tile_or("TILE_X", 1)};
  const bool can_cut = rung.works_in_waves() && !wishes.gated && !std::is_same_v<T, Half>;
  const size_t parts = can_cut ? multiply_.number_or("HOST_PARTS", 0) : 1;
  const Job job = job_of(setup.device(), rung, product_);
  if (parts > 1) waves_ = waves_with(job, tile_, parts);
  if (parts == 0 && !setup.device().is_cpu()) waves_ = choose_waves(job, tile_);
  const std::string tiles = fmt::format("tiles of {}x{}", tile_.rows, tile_.columns);
  if (rung.works_in_waves() && form.tile.columns > form.tile.rows && tile_.columns > tile_.rows)
    fallbacks.name_path(tiles);
  if (waves_.cut == 0) return;

  form.split = true;
  add_ = fallbacks.beside({file, "add_parts"}, defines_for(form));
  multiply_ = fallbacks.beside({file, multiply_.name()}, defines_for(form));
  parts_ = setup.output<T>("parts", waves_.cut * waves_.parts * tile_.rows * tile_.columns);
  fallbacks.name_path(
      fmt::format("{}, {} of {} in {} parts", tiles, waves_.cut, waves_.whole + waves_.cut, waves_.parts));
}

template <class T>
void Launches<T>::operator()(clbench::Run& run) const {
  if (waves_.cut == 0) {
    launch_gemm(run, multiply_, product_);
    return;
  }
  const auto [whole, cut, parts, depth] = waves_;
  launch_gemm(run, multiply_, multiply_.groups(whole + cut * parts), product_, as_int(whole), as_int(cut),
              as_int(depth), parts_);
  add_parts(run);
}

template <class T>
void Launches<T>::add_parts(clbench::Run& run) const {
  const auto [whole, cut, parts, depth] = waves_;
  const auto& [m, n, k, alpha, a, b, beta, c] = product_;
  // Each hand takes about four parts, while a work-group still reads eight neighbouring vectors or more.
  const size_t adders = add_.groups(1).local[0];
  const size_t hands = std::min(std::bit_ceil(clbench::ceil_div(parts, 4)), clbench::ceil_div(adders, 8));
  const size_t groups = clbench::ceil_div(tile_.rows * tile_.columns * sizeof(T) / 16 * hands, adders);
  run.launch(add_, add_.groups(groups, cut), as_int(m), as_int(n), alpha, beta, c.buffer, c.offset, c.ld,
             as_int(whole), as_int(cut), as_int(parts), as_int(hands), parts_);
}

template <class T>
void Launches<T>::enqueue_gated(clbench::Run& run, const clbench::Buffer<cl_int>& gate) const {
  launch_gemm(run, multiply_, multiply_.cover(product_.n, product_.m), product_, gate);
}

template <class T>
std::function<void(clbench::Run&)> plan_rung(clbench::Setup& setup, const Rung& rung,
                                             const Operation<T>& operation, size_t share) {
  if (rung.kind == Rung::Kind::tensor) require_tensor_cores(setup);
  if (!rung.is_lower() && share == 0 && gemv::is_thin(operation.product))
    return gemv::thin_launch(setup, operation);
  Fallbacks fallbacks(setup);
  return Launches<T>(setup, fallbacks, rung, operation, {.share = share});
}

template class Launches<double>;
template std::function<void(clbench::Run&)> plan_rung(clbench::Setup&, const Rung&, const Operation<Half>&,
                                                      size_t);
template std::function<void(clbench::Run&)> plan_rung(clbench::Setup&, const Rung&, const Operation<float>&,
                                                      size_t);
template std::function<void(clbench::Run&)> plan_rung(clbench::Setup&, const Rung&, const Operation<double>&,
                                                      size_t);

}  // namespace bench::dgemm
