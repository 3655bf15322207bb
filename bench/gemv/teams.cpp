#include "gemv/teams.hpp"

#include <algorithm>
#include <bit>

#include <clbench/clbench.hpp>

namespace bench::gemv {
namespace {

using clbench::ceil_div;

// The numbers for GPUs come from timings on an H100.
constexpr size_t kWidestLoad = 16;  // bytes
constexpr size_t kCacheLine = 128;
constexpr size_t kItemsToFillUnit = 1024;
constexpr size_t kLargestTeam = 512;
constexpr size_t kWarp = 32;
constexpr size_t kKibibyte = 1024;

size_t real_bytes(const Job& job) { return std::max(job.element_bytes, sizeof(float)); }

size_t most_items(const clbench::Device& device, size_t wanted) {
  return std::bit_floor(std::min(device.max_group, wanted));
}

// A core works alone, on vectors as wide as its registers. Its prefetcher follows several rows at once.
Teams for_cpu(const clbench::Device& device, const Job& job) {
  const size_t width = std::clamp<size_t>(device.vector_bytes / real_bytes(job), 2, 16);
  if (job.k_along_rows) {
    return {.width = job.dense_x && job.k >= width ? width : 1,
            .block = std::min<size_t>(job.vectors > 2 ? 2 : 8, std::bit_floor(job.m))};
  }
  const size_t block = std::clamp<size_t>(std::bit_floor(job.m / width / device.compute_units), 1, 16);
  return {
      .width = job.m >= width ? width : 1, .block = ceil_div(block, std::bit_ceil(job.vectors)), .steps = 4};
}

bool can_fill(const clbench::Device& device, size_t groups) { return 4 * groups >= 3 * device.compute_units; }

// The parts that give each compute unit so many work-items, each part with two rounds or more.
size_t parts_to_fill(const clbench::Device& device, size_t items, size_t rounds,
                     size_t items_per_unit = kItemsToFillUnit) {
  return std::max<size_t>(std::min(items_per_unit * device.compute_units / items, rounds / 2), 1);
}

// Shrinks the work-group until its sums fit in local memory, and its span in Y.
void fit(Teams& teams, const clbench::Device& device, const Job& job) {
  teams.items = most_items(device, teams.items);
  const size_t sums = teams.block * job.vectors * (job.k_along_rows ? 1 : teams.width);
  while (teams.items > 1 && teams.items * sums * real_bytes(job) > device.local_memory * 2 / 3) {
    teams.items /= 2;
    if (!job.k_along_rows) teams.hands = ceil_div(teams.hands, 2);
  }
  teams.hands = std::min(teams.hands, teams.items);
  while (teams.span(job.k_along_rows) > job.m) teams.items /= 2;
}

// Loads of one float or half are too narrow to keep memory busy. So a matrix that is too large for the cache
// gets wide ones even where its rows are not aligned, provided that a team can have a hand for each element
// left over.
Teams widest_loads(const clbench::Device& device, const Job& job) {
  if (job.k_along_rows && !job.dense_x) return {};
  const size_t widest = kWidestLoad / job.element_bytes;
  if (job.alignment >= widest) return {.width = widest};
  const bool gains = job.vectors == 1 && widest > 2 && job.bytes() >= 256 * kKibibyte * device.compute_units;
  const bool has_hands = device.max_group >= 256 && device.local_memory >= 16 * kKibibyte &&
                         (job.k_along_rows ? job.k >= 32 * widest : std::min(job.m, job.k) >= 8 * widest);
  return gains && has_hands ? Teams{.width = widest, .skewed = true} : Teams{.width = job.alignment};
}

// Work-groups that are soon done are the fastest, so one round takes a whole row where it can. Narrow loads
// need more of them in flight, and several vectors need more rows to share them.
Teams along_rows(const clbench::Device& device, const Job& job) {
  Teams teams = widest_loads(device, job);
  const size_t load = teams.width * job.element_bytes;
  const size_t cells = job.k / teams.width - (teams.skewed ? 1 : 0);
  teams.items = 256;
  // Few teams get more hands, which costs less than cutting their rows.
  const auto are_few = [&](size_t count) { return count * 256 < kItemsToFillUnit * device.compute_units; };
  if (job.vectors > 1) {
    teams.block = std::min<size_t>(job.m, 4), teams.steps = load == kWidestLoad ? 1 : 4;
  } else if (load < kWidestLoad) {
    teams.block = std::min<size_t>(job.m, 2), teams.steps = teams.width == 1 && load < sizeof(double) ? 8 : 4;
    if (are_few(ceil_div(job.m, teams.block))) teams.items = kLargestTeam, teams.steps *= 2;
  } else if (cells <= 3 * kLargestTeam) {
    teams.steps = 3, teams.items = std::max(teams.items, std::bit_ceil(ceil_div(cells, 3)));
  } else if (teams.skewed) {  // Its loop would take too many registers, so each round is a part.
    teams.steps = 2, teams.parts = ceil_div(cells, teams.items * teams.steps);
  } else {
    teams.steps = 4;
    if (are_few(job.m)) teams.items = kLargestTeam;
  }
  teams.hands = std::bit_ceil(ceil_div(cells, teams.steps));
  fit(teams, device, job);
  if (teams.parts > 1) return teams;

  const size_t groups = ceil_div(job.m, teams.span(true));
  const size_t turns = ceil_div(cells, teams.hands);
  const size_t rounds = cells / (teams.hands * teams.steps);
  if (!can_fill(device, groups)) teams.parts = parts_to_fill(device, groups * teams.items, rounds);
  if (job.vectors > 1 || teams.parts > 1) return teams;
  // A last round that is nearly empty would take as long as a full one.
  if (load == kWidestLoad) {
    teams.steps = ceil_div(turns, ceil_div(turns, teams.steps));
  } else if (rounds > 1) {
    teams.steps = ceil_div(turns, rounds);
  }
  return teams;
}

// Going down the columns, a work-group reads a strip of the matrix. Memory prefers wide strips, above all
// where they start within a cache line. But wide strips are few, and cutting them along k delays the end.
size_t strip_bytes(const Job& job, size_t load) {
  const size_t mebibytes = job.bytes() >> 20U;
  const bool starts_on_line = job.alignment * job.element_bytes >= kCacheLine;
  if (load == kWidestLoad && (starts_on_line || job.vectors > 1))
    return mebibytes > 128 ? 2 * kCacheLine : kCacheLine;
  return mebibytes > 32 ? std::min(128 * job.element_bytes, 4 * kCacheLine) : kCacheLine;
}

Teams down_columns(const clbench::Device& device, const Job& job) {
  Teams teams = widest_loads(device, job);
  const size_t load = teams.width * job.element_bytes;
  const size_t cells = job.m / teams.width;
  size_t across = std::min(strip_bytes(job, load) / load, std::bit_floor(cells));
  size_t items_per_unit = kItemsToFillUnit / 2;
  if (job.vectors > 1) {
    teams.items = 512, teams.steps = std::min<size_t>(4 * kWidestLoad / load, 8);
  } else if (load < kWidestLoad) {
    teams.items = 512, teams.steps = std::min<size_t>(4 * kWidestLoad / load, 16), items_per_unit *= 2;
  } else {  // The strips grow as long as there are enough of them.
    teams.items = 256, teams.steps = 8;
    across = std::clamp<size_t>(std::bit_floor(cells / (device.compute_units * 5 / 4)), across, 64);
  }
  teams.hands = std::min(ceil_div(most_items(device, teams.items), across),
                         std::bit_ceil(ceil_div(job.k, teams.steps)));
  if (teams.skewed) teams.hands = std::max(teams.hands, teams.width);
  fit(teams, device, job);

  const size_t items = ceil_div(job.m, teams.span(false)) * teams.items;
  teams.parts = parts_to_fill(device, items, job.k / (teams.hands * teams.steps), items_per_unit);
  return teams;
}

bool can_exchange_doubles(const clbench::Device& device) {
  const std::string extensions = device.handle.getInfo<CL_DEVICE_EXTENSIONS>();
  return extensions.find("cl_khr_int64_base_atomics") != std::string::npos &&
         extensions.find("cl_khr_int64_extended_atomics") != std::string::npos;
}

}  // namespace

std::string Teams::defines() const {
  return fmt::format("-DWIDTH={} -DSKEWED={:d} -DITEMS={} -DHANDS={} -DBLOCK={} -DSTEPS={} -DPARTS={}", width,
                     skewed, items, hands, block, steps, parts);
}

Teams choose_teams(const clbench::Device& device, const Job& job) {
  if (device.is_cpu()) return for_cpu(device, job);
  Teams teams = job.k_along_rows ? along_rows(device, job) : down_columns(device, job);
  if (job.element_bytes == sizeof(double) && !can_exchange_doubles(device)) teams.parts = 1;
  return teams;
}

bool is_worth_own_build(const clbench::Device& device, const Job& job) {
  constexpr size_t kLeastBytes = 32768;
  return !device.is_cpu() && job.bytes() >= kLeastBytes;
}

Teams choose_four_bit_teams(const clbench::Device& device, size_t m, size_t cells) {
  if (device.is_cpu()) return {.block = std::min<size_t>(m, 4)};
  // Small work-groups with one cell for each hand are the fastest, so a long row is cut into parts. Where
  // those are many, more rows share the cost of their meeting. In a small matrix that costs more than a
  // second turn.
  const bool is_large = m * cells * sizeof(cl_uint2) >= 96 * kKibibyte * device.compute_units;
  Teams teams{.items = most_items(device, 128),
              .block = std::min<size_t>(m, is_large && cells > 512 ? 10 : 8)};
  teams.hands = std::min(teams.items, cells < kWarp ? std::bit_ceil(cells) : clbench::round_up(cells, kWarp));
  teams.items = teams.hands * std::min(teams.items / teams.hands, m / teams.block);
  const size_t turns = ceil_div(cells, teams.hands);
  if (is_large || turns > 2) teams.parts = turns;
  return teams;
}

}  // namespace bench::gemv
