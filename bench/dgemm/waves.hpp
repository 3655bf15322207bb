// Chooses a GPU's tiles, and how to cut its last wave of them (see kernels/dgemm/split.cl), by estimating
// how long the busiest compute unit works.
#pragma once

#include <cstddef>
#include <span>

#include "gemm/gemm.hpp"

namespace bench::dgemm {

/// What the estimate knows of a kernel.
struct Traits {
  double pace = 1;           ///< the time of its multiply-add, where the tensor cores' is 1
  double step_loss = 0;      ///< the multiply-adds that a work-group loses in each step along k
  double tall_factor = 1;    ///< on that step's time in a tile with more rows than columns
  double least_step = 0;     ///< the time of such a step, where the work-group has a unit to itself
  double fewest_groups = 1;  ///< that keep a unit busy. One alone takes as long as so many
  double addition = 0;       ///< the time of the launch that adds the parts
  size_t unit_area = 0;      ///< the elements of C that the work-groups on one compute unit hold together
  std::span<const Tile> half = {};  ///< the tiles that have work-items for only half of a unit's arithmetic
  std::span<const Tile> tiles;      ///< those that it has. Of two that look alike, the first is the faster
  /// Whether the first two work-groups on a unit end together. It then takes two more, though others get
  /// none.
  bool in_pairs = false;
};

extern const Traits kTensorTraits;
extern const Traits kDoubleTraits;  ///< of `register`
extern const Traits kFloatTraits;

/// A row-major product, and what will work on it.
struct Job {
  size_t m = 0;
  size_t n = 0;
  size_t k = 0;
  bool aligned = true;   ///< whether every row of A and B starts on a vector
  bool on_lines = true;  ///< and on a cache line
  size_t units = 0;
  Traits traits;
};

/// How the tiles are dealt out: `whole` of them as they are, and then `cut` in `parts` of `depth` along k.
struct Waves {
  size_t whole = 0;
  size_t cut = 0;
  size_t parts = 1;
  size_t depth = 0;
};

Tile choose_tile(const Job& job);

/// Cuts the last wave into the number of parts that is fastest, or not at all unless that is clearly faster.
Waves choose_waves(const Job& job, Tile tile);

/// Cuts the last wave into at most this many parts.
Waves waves_with(const Job& job, Tile tile, size_t parts);

}  // namespace bench::dgemm
