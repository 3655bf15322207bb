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

// The parts that fill the device once, each with two rounds or more.
size_t parts_to_fill(const clbench::Device& device, size_t items, size_t rounds) {
  return std::max<size_t>(std::min(kItemsToFillUnit * device.compute_units / items, rounds / 2), 1);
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

// Small work-groups that are soon done are the fastest. Narrow loads need more of them in flight.
Teams along_rows(const clbench::Device& device, const Job& job) {
  Teams teams{.width = job.dense_x ? std::min(job.alignment, kWidestLoad / job.element_bytes) : 1,
              .items = 256};
  const size_t load = teams.width * job.element_bytes;
  if (job.vectors > 1) {
    teams.block = 4, teams.steps = load == kWidestLoad ? 1 : 4;
  } else if (load == kWidestLoad) {
    teams.block = 1, teams.steps = 2;
  } else {
    teams.block = 2, teams.steps = teams.width == 1 && load < sizeof(double) ? 8 : 4;
  }
  teams.block = std::min(teams.block, job.m);
  const size_t count = ceil_div(job.m, teams.block);
  // Few rows get larger teams, which costs less than cutting them.
  if (job.vectors == 1 && count * teams.items < kItemsToFillUnit * device.compute_units)
    teams.items *= 2, teams.steps *= 2;
  teams.hands = std::bit_ceil(ceil_div(job.k, teams.width * teams.steps));
  fit(teams, device, job);

  const size_t groups = ceil_div(job.m, teams.span(true));
  const size_t rounds = job.k / (teams.hands * teams.steps * teams.width);
  if (!can_fill(device, groups)) {
    teams.parts = parts_to_fill(device, groups * teams.items, rounds);
  } else if (job.vectors == 1 && load < kWidestLoad && rounds > 1) {
    // A last round that is nearly empty would take as long as a full one.
    teams.steps = ceil_div(job.k, rounds * teams.hands * teams.width);
  }
  return teams;
}

// Going down the columns, a work-group reads a strip of the matrix. Memory prefers wide strips, above all
// where they start within a cache line. But wide strips are few, and cutting them along k delays the end.
size_t strip_bytes(const Job& job, size_t load) {
  const size_t mebibytes = job.m * job.k * job.element_bytes >> 20U;
  if (load == kWidestLoad) return mebibytes > 128 ? 2 * kCacheLine : kCacheLine;
  return mebibytes > 32 ? std::min(128 * load, 4 * kCacheLine) : kCacheLine;
}

Teams down_columns(const clbench::Device& device, const Job& job) {
  Teams teams{.width = std::min(job.alignment, kWidestLoad / job.element_bytes), .items = 512};
  const size_t load = teams.width * job.element_bytes;
  const size_t cells = job.m / teams.width;
  size_t across = std::min(strip_bytes(job, load) / load, std::bit_floor(cells));
  teams.steps = std::min<size_t>(4 * kWidestLoad / load, job.vectors > 1 ? 8 : 16);

  const size_t enough = device.compute_units * 5 / 4;
  const bool is_wide = job.vectors == 1 && load == kWidestLoad && cells / across >= enough;
  if (is_wide) {
    teams.items = 256, teams.steps = 8;
    across = std::min<size_t>(std::bit_floor(cells / enough), 64);
  }
  teams.hands = std::min(ceil_div(most_items(device, teams.items), across),
                         std::bit_ceil(ceil_div(job.k, teams.steps)));
  fit(teams, device, job);

  // With several vectors, a work-item takes the registers of two.
  const size_t items = ceil_div(job.m, teams.span(false)) * teams.items * (job.vectors > 1 ? 2 : 1);
  if (!is_wide) teams.parts = parts_to_fill(device, items, job.k / (teams.hands * teams.steps));
  return teams;
}

bool can_exchange_doubles(const clbench::Device& device) {
  const std::string extensions = device.handle.getInfo<CL_DEVICE_EXTENSIONS>();
  return extensions.find("cl_khr_int64_base_atomics") != std::string::npos &&
         extensions.find("cl_khr_int64_extended_atomics") != std::string::npos;
}

}  // namespace

std::string Teams::defines() const {
  return fmt::format("-DWIDTH={} -DITEMS={} -DHANDS={} -DBLOCK={} -DSTEPS={} -DPARTS={}", width, items, hands,
                     block, steps, parts);
}

Teams choose_teams(const clbench::Device& device, const Job& job) {
  if (device.is_cpu()) return for_cpu(device, job);
  Teams teams = job.k_along_rows ? along_rows(device, job) : down_columns(device, job);
  if (job.element_bytes == sizeof(double) && !can_exchange_doubles(device)) teams.parts = 1;
  return teams;
}

bool is_worth_own_build(const clbench::Device& device, const Job& job) {
  constexpr size_t kLeastBytes = 32768;
  return !device.is_cpu() && job.m * job.k * job.element_bytes >= kLeastBytes;
}

Teams choose_four_bit_teams(const clbench::Device& device, size_t m, size_t cells) {
  if (device.is_cpu()) return {.block = std::min<size_t>(m, 4)};
  // With too few rows to fill the device, a team gets more hands if the rows are long, and else fewer rows.
  const bool is_tall = m >= 48 * device.compute_units;
  const size_t hands = std::bit_floor(cells / 2);  // so that each has two turns or more
  Teams teams{.items = !is_tall && hands >= 256 ? 256U : 128U,
              .hands = hands,
              .block = std::min<size_t>(m, is_tall || hands >= 256 ? 8 : 4)};
  fit(teams, device, {.m = m});
  const size_t groups = ceil_div(m, teams.span(true));
  if (!can_fill(device, groups))
    teams.parts = parts_to_fill(device, groups * teams.items, cells / teams.hands);
  return teams;
}

}  // namespace bench::gemv
