// Chooses a GPU's tiles, and how to cut its last wave of them (see kernels/dgemm/split.cl), by estimating
// how long the busiest compute unit works.
#pragma once

#include <cstddef>

namespace bench::dgemm {

/// A row-major product, and the compute units that share it.
struct Job {
  size_t m = 0;
  size_t n = 0;
  size_t k = 0;
  size_t units = 0;
};

struct Tile {
  size_t rows = 0;
  size_t columns = 0;
};

/// How the tiles are dealt out: `whole` of them as they are, and then `cut` in `parts` of `depth` along k.
struct Waves {
  size_t whole = 0;
  size_t cut = 0;
  size_t parts = 1;
  size_t depth = 0;
};

/// The tile of `usual_share`, unless another is clearly faster. `may_turn` allows tiles wider than they are
/// tall.
Tile choose_tile(const Job& job, size_t usual_share, bool may_turn);

/// Cuts the last wave into the number of parts that is fastest, or not at all unless that is clearly faster.
Waves choose_waves(const Job& job, Tile tile);

/// Cuts the last wave into at most this many parts.
Waves waves_with(const Job& job, Tile tile, size_t parts);

}  // namespace bench::dgemm
