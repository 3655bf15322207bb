#include "dgemm/waves.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <clbench/clbench.hpp>

namespace bench::dgemm {
namespace {

using clbench::ceil_div;

// Times are counted in the multiply-adds that one compute unit's tensor cores could do meanwhile: on an H100,
// 250,000 in a microsecond. These and the traits are fitted to that card's times for 126 shapes, and those of
// floats also to an H200's for 230.
constexpr double kLoad = 32;        // a step along k takes at least this for each element that it loads
constexpr double kNarrowLoad = 42;  // or this, where rows are not aligned for vectors
constexpr double kOffLine = 7.5;    // more for each element loaded, where rows straddle cache lines
constexpr double kStart = 330'000;  // before a work-group's first product; those on one unit overlap in this
constexpr double kWrite = 76;       // and in this, for each element that they write
constexpr double kDispatch = 15'000;  // for each work-group, with no overlap
constexpr double kPartElement = 104;  // written and read again, at one unit's share of the bandwidth
constexpr double kLeastGain = 0.01;   // for which a plan with parts is taken

constexpr size_t kMostTogether = 4;      // work-groups on one unit
constexpr size_t kDepthStep = 16;        // whole slabs, which also keeps every part aligned for vectors
constexpr size_t kMostWavesOfParts = 4;  // so many fill the units well enough, and bound the memory for them

constexpr auto kTensorTiles = std::to_array<Tile>({{128, 128},
                                                   {128, 64},
                                                   {64, 128},
                                                   {64, 64},
                                                   {32, 64},
                                                   {64, 32},
                                                   {32, 32},
                                                   {128, 32},
                                                   {32, 128},
                                                   {16, 32},
                                                   {32, 16}});
constexpr auto kFloatTiles = std::to_array<Tile>({{128, 128},
                                                  {64, 128},
                                                  {128, 64},
                                                  {64, 64},
                                                  {32, 64},
                                                  {32, 128},
                                                  {128, 32},
                                                  {64, 32},
                                                  {32, 32},
                                                  {16, 64},
                                                  {16, 128}});
constexpr auto kDoubleTiles =
    std::to_array<Tile>({{64, 128}, {128, 64}, {64, 64}, {32, 64}, {64, 32}, {32, 32}, {16, 32}});

size_t count_tiles(const Job& job, Tile tile) {
  return ceil_div(job.m, tile.rows) * ceil_div(job.n, tile.columns);
}

// How long the busiest unit works on its share of these work-groups.
double time_of(const Job& job, Tile tile, size_t groups, size_t depth) {
  if (groups == 0) return 0;
  const auto area = static_cast<double>(tile.rows * tile.columns);
  const size_t each = ceil_div(groups, job.units);
  const double fitting = std::round(static_cast<double>(job.traits.unit_area) / area);
  const size_t together = std::clamp<size_t>(static_cast<size_t>(fitting), 1, kMostTogether);
  const auto loaded = static_cast<double>(tile.rows + tile.columns);
  const double loading = (job.aligned ? kLoad : kNarrowLoad) * loaded;
  const double one = (std::max((area + job.traits.step_loss) * job.traits.pace, loading) +
                      (job.on_lines ? 0 : kOffLine * loaded)) *
                     (tile.rows > tile.columns ? job.traits.tall_factor : 1);
  // The unit takes them `together` at a time. Only the last of those rounds can have too few to keep it busy.
  const size_t last = (each - 1) % together + 1;
  const bool takes_two =
      std::ranges::count(job.traits.half, tile) != 0 || (job.traits.in_pairs && together == 2 && each == 3);
  const double fewest = takes_two ? 2 : job.traits.fewest_groups;
  const double step = static_cast<double>(each - last) * one +
                      std::max(std::max(static_cast<double>(last), fewest) * one, job.traits.least_step);
  const double rounds = std::max(static_cast<double>(each) / static_cast<double>(together), 1.0);
  return static_cast<double>(clbench::round_up(depth, kDepthStep)) * step +
         rounds * (kStart + kWrite * area) + static_cast<double>(each) * kDispatch;
}

double time_of(const Job& job, Tile tile, const Waves& waves) {
  const double whole_tiles = time_of(job, tile, waves.whole, job.k);
  if (waves.cut == 0) return whole_tiles;
  const size_t groups = waves.cut * waves.parts;
  const auto elements = static_cast<double>(groups * tile.rows * tile.columns);
  const double adding = job.traits.addition + kPartElement * elements / static_cast<double>(job.units);
  return (whole_tiles + time_of(job, tile, groups, waves.depth) + adding) * (1 + kLeastGain);
}

}  // namespace

const Traits kTensorTraits{
    .step_loss = 545, .fewest_groups = 1.05, .addition = 1'920'000, .unit_area = 8192, .tiles = kTensorTiles};
const Traits kDoubleTraits{.pace = 2.4,
                           .step_loss = 950,
                           .least_step = 4450,
                           .addition = 1'200'000,
                           .unit_area = 16384,
                           .half = std::span(kDoubleTiles).subspan(2, 4),
                           .tiles = kDoubleTiles};
const Traits kFloatTraits{.pace = 1.11,
                          .step_loss = 1390,
                          .tall_factor = 1.08,
                          .fewest_groups = 1.17,
                          .addition = 1'270'000,
                          .unit_area = 24576,
                          .half = std::span(kFloatTiles).last(4),
                          .tiles = kFloatTiles,
                          .in_pairs = true};

Waves waves_with(const Job& job, Tile tile, size_t parts) {
  const size_t tiles = count_tiles(job, tile);
  const size_t cut = tiles % job.units;
  const size_t depth = clbench::round_up(ceil_div(job.k, parts), kDepthStep);
  if (cut == 0 || depth >= job.k) return {.whole = tiles};
  return {tiles - cut, cut, ceil_div(job.k, depth), depth};
}

Waves choose_waves(const Job& job, Tile tile) {
  Waves best = waves_with(job, tile, 1);
  const size_t cut = best.whole % job.units;
  // Beside whole tiles, one wave of parts is the most: with more, the device deals the whole tiles out
  // unevenly.
  const size_t most = (best.whole < job.units ? kMostWavesOfParts : 1) * job.units;
  for (size_t parts = 2; cut != 0 && cut * parts <= most; ++parts) {
    const Waves waves = waves_with(job, tile, parts);
    if (time_of(job, tile, waves) < time_of(job, tile, best)) best = waves;
  }
  return best;
}

Tile choose_tile(const Job& job) {
  return std::ranges::min(job.traits.tiles, {},
                          [&](Tile tile) { return time_of(job, tile, choose_waves(job, tile)); });
}

}  // namespace bench::dgemm
