// The launches of one product: one over all its tiles, or two where the last wave is cut along k.
#pragma once

#include <algorithm>
#include <bit>
#include <string>

#include "dgemm/waves.hpp"
#include "gemm/gemm.hpp"

namespace bench::dgemm {

template <class T>
class Launches {
 public:
  Launches(clbench::Setup& setup, const std::string& file, GemmForm form, Product<T> product, const Job& job)
      : product_(std::move(product)) {
    Fallbacks fallbacks(setup);
    multiply_ = gemm_kernel(fallbacks, file, form);
    // The kernel knows its tile, which a fallback or a tunable may have changed, and whether it can be cut.
    const size_t parts = multiply_.tile_or("TILE_CUTTABLE", 0) == 0 ? 1 : multiply_.tile_or("TILE_PARTS", 0);
    tile_ = {multiply_.tile_or("TILE_Y", 1), multiply_.tile_or("TILE_X", 1)};
    if (parts > 1) waves_ = waves_with(job, tile_, parts);
    if (parts == 0 && !setup.device().is_cpu()) waves_ = choose_waves(job, tile_);
    const std::string tiles = fmt::format("tiles of {}x{}", tile_.rows, tile_.columns);
    if (form.wide && tile_.columns > tile_.rows) fallbacks.name_path(tiles);
    if (waves_.cut == 0) return;

    form.split = true;
    add_ = fallbacks.beside({file, "add_parts"}, defines_for(form));
    multiply_ = fallbacks.beside({file, multiply_.name()}, defines_for(form));
    parts_ = setup.output<T>("parts", waves_.cut * waves_.parts * tile_.rows * tile_.columns);
    fallbacks.name_path(
        fmt::format("{}, {} of {} in {} parts", tiles, waves_.cut, waves_.whole + waves_.cut, waves_.parts));
  }

  void enqueue(clbench::Run& run) const {
    if (waves_.cut == 0) {
      launch_gemm(run, multiply_, product_);
      return;
    }
    const auto as_int = [](size_t value) { return static_cast<cl_int>(value); };
    const auto [whole, cut, parts, depth] = waves_;
    launch_gemm(run, multiply_, multiply_.groups(whole + cut * parts), product_, as_int(whole), as_int(cut),
                as_int(depth), parts_);
    const auto& [m, n, k, alpha, a, b, beta, c] = product_;
    // Each hand takes about four parts, while a work-group still reads eight neighbouring vectors or more.
    const size_t adders = add_.tile("TILE_ADDERS");
    const size_t hands = std::min(std::bit_ceil(clbench::ceil_div(parts, 4)), clbench::ceil_div(adders, 8));
    const size_t groups = clbench::ceil_div(tile_.rows * tile_.columns * sizeof(T) / 16 * hands, adders);
    run.launch(add_, add_.groups(groups, cut), as_int(m), as_int(n), alpha, beta, c.buffer, c.offset, c.ld,
               as_int(whole), as_int(cut), as_int(parts), as_int(hands), parts_);
  }

 private:
  Product<T> product_;
  clbench::Kernel multiply_;
  clbench::Kernel add_;
  Tile tile_;
  Waves waves_;
  clbench::Buffer<T> parts_;
};

}  // namespace bench::dgemm
