#include "gemv/teams.hpp"

#include <algorithm>
#include <bit>

#include "gemv/parts.hpp"

namespace bench::gemv {
namespace {

using clbench::ceil_div;

constexpr size_t kItemsToFillUnit = 768;

size_t real_bytes(const Job& job) { return std::max(job.element_bytes, sizeof(float)); }

// A core works alone, on vectors as wide as its registers. Its prefetcher follows several rows at once.
Teams for_cpu(const clbench::Device& device, const Job& job) {
  const size_t width = std::clamp<size_t>(device.vector_bytes / real_bytes(job), 2, 16);
  if (job.k_along_rows) return {.width = job.dense_x ? width : 1, .block = job.vectors > 2 ? 2U : 8U};
  const size_t block = std::clamp<size_t>(std::bit_floor(job.m / width / device.compute_units), 1, 16);
  return {
      .width = job.m >= width ? width : 1, .block = ceil_div(block, std::bit_ceil(job.vectors)), .steps = 4};
}

Teams along_rows(const clbench::Device& device, const Job& job) {
  Teams teams{.items = most_items(device)};
  teams.width = job.aligned && job.dense_x ? 16 / job.element_bytes : 1;
  teams.block = teams.width == 1 || job.vectors > 1 ? 4 : 2;
  teams.steps = job.vectors > 1 && teams.width > 1 ? 1 : 4;
  teams.hands = std::min(std::bit_ceil(ceil_div(job.k, teams.width * teams.steps)), teams.items);
  return teams;
}

bool can_fill(const clbench::Device& device, size_t groups) { return 4 * groups >= 3 * device.compute_units; }

Teams down_columns(const clbench::Device& device, const Job& job) {
  Teams teams{.items = most_items(device), .steps = 8};
  teams.width = job.aligned ? 16 / job.element_bytes : 1;
  const size_t cells = ceil_div(job.m, teams.width);
  size_t across = std::min<size_t>(job.aligned ? 8 : 32, std::bit_ceil(cells));
  // Narrower and larger groups keep enough loads in flight, where a cut along k would cost a second launch.
  if (job.vectors == 1 && can_fill(device, ceil_div(2 * cells, across))) {
    if (!can_fill(device, ceil_div(cells, across))) across = ceil_div(across, 2);
    const size_t wanted = std::bit_ceil(ceil_div(kItemsToFillUnit * device.compute_units * across, cells));
    teams.items = std::clamp(wanted, teams.items, std::bit_floor(std::min<size_t>(device.max_group, 1024)));
  }
  teams.hands = std::min(ceil_div(teams.items, across), std::bit_ceil(ceil_div(job.k, teams.steps)));
  return teams;
}

}  // namespace

std::string Teams::defines() const {
  return fmt::format("-DWIDTH={} -DITEMS={} -DHANDS={} -DBLOCK={} -DSTEPS={} -DCUT={:d}", width, items, hands,
                     block, steps, parts > 1);
}

Teams choose_teams(const clbench::Device& device, const Job& job) {
  if (device.is_cpu()) return for_cpu(device, job);
  Teams teams = job.k_along_rows ? along_rows(device, job) : down_columns(device, job);
  const size_t sums = teams.block * job.vectors * (job.k_along_rows ? 1 : teams.width);
  while (teams.items > 1 && teams.items * sums * real_bytes(job) > device.local_memory * 2 / 3)
    teams.items /= 2;
  teams.hands = std::min(teams.hands, teams.items);

  const size_t groups = ceil_div(job.m, teams.outputs(job.k_along_rows));
  const size_t round = teams.hands * teams.steps * (job.k_along_rows ? teams.width : 1);
  if (!can_fill(device, groups))
    teams.parts = std::clamp<size_t>(job.k / (4 * round), 1, 4 * device.compute_units / groups);
  return teams;
}

Teams choose_four_bit_teams(const clbench::Device& device, size_t m, size_t blocks) {
  if (device.is_cpu()) return {.block = std::min<size_t>(m, 4)};
  // Small groups are the fastest, so long as there are enough of them.
  const bool is_tall = m >= 96 * device.compute_units;
  const size_t items = std::min<size_t>(is_tall ? 64 : 128, most_items(device));
  return {.items = items,
          .hands = std::min(std::bit_ceil(blocks), items),
          .block = std::min<size_t>(m, is_tall ? 8 : 4)};
}

}  // namespace bench::gemv
