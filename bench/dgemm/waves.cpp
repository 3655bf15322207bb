#include "dgemm/waves.hpp"

#include "gemm/gemm.hpp"

namespace bench::dgemm {
namespace {

using clbench::ceil_div;

// Times are counted in the multiply-adds that one compute unit could do meanwhile: on an H100's tensor cores,
// 250,000 in a microsecond. The first three are fitted to that card's times from 256³ to 4096³.
constexpr double kLaunch = 750'000;
constexpr double kStep = 1400;  // what a work-group loses in each step along k, so that small tiles cost more
constexpr double kRamp = 48;    // the steps that it loses before its first product and after its last
constexpr double kPartElement = 128;  // 16 bytes written and read again, at one unit's share of the bandwidth
constexpr double kLeastGain = 0.03;   // for which the plain launch is given up

constexpr size_t kDepthStep = 16;        // whole slabs, which also keeps every part aligned for vectors
constexpr size_t kMostWavesOfParts = 4;  // so many fill the units well enough, and bound the memory for them

double area(Tile tile) { return static_cast<double>(tile.rows * tile.columns); }

size_t count_tiles(const Job& job, Tile tile) {
  return ceil_div(job.m, tile.rows) * ceil_div(job.n, tile.columns);
}

double waves_of(const Job& job, size_t groups) { return static_cast<double>(ceil_div(groups, job.units)); }

// Work-groups that share a unit fill each other's gaps, by how much nobody knows beforehand. A plan is
// charged as if they did not at all, and the plain launch that it has to beat as if they did perfectly.
double cautious_time(const Job& job, Tile tile, const Waves& waves) {
  const auto time_of = [&](size_t groups, size_t depth) {
    return waves_of(job, groups) * (static_cast<double>(depth) + kRamp) * (area(tile) + kStep);
  };
  const double whole_tiles = kLaunch + time_of(waves.whole, job.k);
  if (waves.cut == 0) return whole_tiles;
  const size_t groups = waves.cut * waves.parts;
  const double adding =
      kLaunch + kPartElement * area(tile) * static_cast<double>(groups) / static_cast<double>(job.units);
  return whole_tiles + time_of(groups, waves.depth) + adding;
}

double hopeful_time(const Job& job, Tile tile) {
  const double step = waves_of(job, count_tiles(job, tile)) * area(tile) + kStep;
  return (kLaunch + (static_cast<double>(job.k) + kRamp) * step) * (1 - kLeastGain);
}

// The tile of a kernel that is built for this share, lying on its short side.
Tile tile_for(size_t share) {
  Tile tile{32, 32};
  while (tile.rows * tile.columns < share) (tile.rows == tile.columns ? tile.rows : tile.columns) *= 2;
  return tile;
}

}  // namespace

Waves waves_with(const Job& job, Tile tile, size_t parts) {
  const size_t tiles = count_tiles(job, tile);
  const size_t cut = tiles % job.units;
  const size_t depth = clbench::round_up(ceil_div(job.k, parts), kDepthStep);
  if (cut == 0 || depth >= job.k) return {.whole = tiles};
  return {tiles - cut, cut, ceil_div(job.k, depth), depth};
}

Waves choose_waves(const Job& job, Tile tile) {
  Waves best = waves_with(job, tile, 1);
  double least = hopeful_time(job, tile);
  const size_t cut = best.whole % job.units;
  for (size_t parts = 2; cut != 0 && cut * parts <= kMostWavesOfParts * job.units; ++parts) {
    const Waves waves = waves_with(job, tile, parts);
    if (const double time = cautious_time(job, tile, waves); time < least) best = waves, least = time;
  }
  return best;
}

Tile choose_tile(const Job& job, size_t usual_share, bool may_turn) {
  Tile best = tile_for(usual_share);
  double least = hopeful_time(job, best);
  const auto consider = [&](Tile tile) {
    const double time = cautious_time(job, tile, choose_waves(job, tile));
    if (time < least) best = tile, least = time;
  };
  for (size_t share = kLargestShare; share >= kSmallestShare; share /= 2) {
    const Tile upright = tile_for(share);
    consider(upright);
    if (may_turn) consider({upright.columns, upright.rows});
  }
  return best;
}

}  // namespace bench::dgemm
