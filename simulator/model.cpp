#include "model.hpp"

namespace simulator {
namespace {

// The GPU starts one work-group in this many cycles.
constexpr double kDispatchCycles = 1.2;
// From the end of one group to the first instruction of the next in its place. A group holds its place
// until its slowest warp ends, which takes longer the more it has.
constexpr double kTurnover = 280;
constexpr double kWarpTurnover = 14;
// What one unit can exchange with the second cache in a cycle.
constexpr double kUnitBytes = 64;
// Limits of about the same size add up in part, as a norm. These are its powers: for work and waiting, with
// many groups on a unit and with one; and for the parts of the GPU among themselves.
constexpr double kOverlap = 2;
constexpr double kOverlapAlone = 1.7;
constexpr double kPipesOverlap = 3;

double norm(std::initializer_list<double> parts, double power) {
  double sum = 0;
  for (const double part : parts) sum += std::pow(part, power);
  return std::pow(sum, 1 / power);
}

double memory_bytes(const Sample& sample, const Counts& group, const Gpu& gpu, bool cold) {
  const double all = sample.read_bytes + sample.written_bytes;
  // A pass over more than the cache holds evicts what the next pass would have found there.
  const double lost = cold ? 1 : std::clamp(1.25 * all / gpu.l2_bytes - 0.75, 0.0, 1.0);
  const double left_behind = cold ? std::min(sample.written_bytes, gpu.l2_bytes / 3) : 0;
  // A sector that is written in part has to be read first.
  const double refilled = group[kPartial] / std::max(group[kWritten], 1e-9) *
                          (lost * sample.written_bytes + sample.revisited_bytes);
  return lost * all - left_behind + sample.revisited_bytes + refilled;
}

}  // namespace

Estimate estimate(const Sample& sample, const Occupancy& occupancy, const Gpu& gpu, bool cold) {
  Counts group{};
  for (const Counts& step : sample.counts) add(group, step, 1);
  group[kPipe] += occupancy.spilled * 4 * group[kIssue];
  const double turns = std::ceil(occupancy.groups / gpu.units);  // groups of the busiest unit
  const double together = std::min(turns, occupancy.resident);

  Estimate result;
  result.memory_bytes = memory_bytes(sample, group, gpu, cold);
  // A warp waits for the slowest of its loads, so a few misses count for more than their share.
  const double all = sample.read_bytes + sample.written_bytes;
  const double fresh = std::min(1.0, result.memory_bytes / std::max(all, 1.0)) * sample.read_bytes;
  double loaded = 1;
  for (const Counts& step : sample.counts) loaded += step[kWait] > 0 ? step[kL2Bytes] * occupancy.groups : 0;
  const double far = std::min(1.0, 3 * fresh / loaded);
  const auto length = [&](Moment moment) {
    return kTurnover + kWarpTurnover * occupancy.warps + moment.near + far * (moment.far - moment.near);
  };

  // With under four warps, some of a unit's four schedulers have nothing to do.
  const double narrow = turns * 4 / std::min(4.0, together * occupancy.warps);
  std::map<Limit, double>& cycles = result.cycles;
  cycles = {
      {Limit::instructions, group[kIssue] * narrow},
      {Limit::integers, group[kInteger] * narrow},
      {Limit::doubles, group[kDouble] * narrow},
      {Limit::special, group[kSpecial] * narrow},
      {Limit::texture, group[kTexture] * turns},
      {Limit::pipe, group[kPipe] * turns},
      {Limit::l2, group[kL2Bytes] * std::max(occupancy.groups / gpu.l2_rate, turns / kUnitBytes)},
      {Limit::memory, result.memory_bytes / gpu.memory_rate},
      {Limit::atomics, sample.contention},
      {Limit::dispatch, occupancy.groups * kDispatchCycles},
      {Limit::latency, std::max(length(sample.longest), length(sample.length) * turns / together)},
  };
  const double arithmetic = std::max(
      {cycles[Limit::instructions], cycles[Limit::integers], cycles[Limit::doubles], cycles[Limit::special]});
  const double busy = norm(
      {arithmetic, cycles[Limit::pipe], cycles[Limit::l2], cycles[Limit::memory], cycles[Limit::atomics]},
      kPipesOverlap);
  const double power = kOverlap - (kOverlap - kOverlapAlone) / together;
  const double total = std::max(norm({busy, cycles[Limit::latency]}, power),
                                std::max(cycles[Limit::dispatch], cycles[Limit::texture]));
  result.time_ns = std::round((gpu.launch + total) / gpu.cycles_per_ns);
  return result;
}

double clearing_ns(double bytes, const Gpu& gpu) {
  return std::round((gpu.launch + bytes / gpu.memory_rate) / gpu.cycles_per_ns);
}

}  // namespace simulator
