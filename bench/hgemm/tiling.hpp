// Chooses the tiles for the matrix units, by estimating how long the busiest compute unit works.
#pragma once

#include <cstddef>

#include "gemm/matrix_loop.hpp"

namespace bench::hgemm {

constexpr size_t kSlabDepth = LoopKernel::kSlabBytes / sizeof(Half);

struct Tiling {
  Tile tile;
  size_t layers = 1;  ///< the parts into which k is cut
};

Tiling choose_tiling(size_t m, size_t n, size_t k, size_t units, Loop loop);

}  // namespace bench::hgemm
