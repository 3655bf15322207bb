#include "hgemm/tiling.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace bench::hgemm {
namespace {

using clbench::ceil_div;

constexpr auto kTiles = std::to_array<Tile>(
    {{128, 256}, {128, 192}, {128, 128}, {64, 256}, {64, 192}, {64, 128}, {128, 64}, {64, 64}});

// Times are in a compute unit's cycles, and are fitted to an H100's for 100 shapes.
constexpr double kSumsInCycle = 32;     // that the matrix units take through a slab
constexpr double kLoad = 2.2;           // a slab takes at least this for each row and column that it loads
constexpr double kWrittenInCycle = 13;  // elements of a tile
constexpr double kAddition = 9800;      // the launch that adds the parts
constexpr double kAddedInCycle = 230;   // elements of the parts, by the whole device

double time_of(size_t m, size_t n, size_t k, size_t units, const Tiling& tiling) {
  const auto [rows, columns] = tiling.tile;
  const size_t tasks = ceil_div(m, rows) * ceil_div(n, columns) * tiling.layers;
  const auto slabs = static_cast<double>(ceil_div(ceil_div(k, kSlabDepth), tiling.layers));
  const auto area = static_cast<double>(rows * columns);
  const double slab = std::max(area / kSumsInCycle, kLoad * static_cast<double>(rows + columns));
  const double adding =
      tiling.layers == 1 ? 0 : kAddition + static_cast<double>(tiling.layers * m * n) / kAddedInCycle;
  return static_cast<double>(ceil_div(tasks, units)) * (slabs * slab + area / kWrittenInCycle) + adding;
}

}  // namespace

Tiling choose_tiling(size_t m, size_t n, size_t k, size_t units, Loop loop) {
  std::vector<Tiling> all;
  for (const Tile tile : kTiles) {
    if (loop != Loop::wgmma && tile.columns > 128) continue;
    const size_t tiles = ceil_div(m, tile.rows) * ceil_div(n, tile.columns);
    for (size_t layers = 1; layers == 1 || layers * tiles <= 2 * units; ++layers)
      all.push_back({tile, layers});
  }
  return std::ranges::min(all, {}, [&](const Tiling& tiling) { return time_of(m, n, k, units, tiling); });
}

}  // namespace bench::hgemm
