#include "sample.hpp"

#include <set>

#include <fmt/format.h>

namespace simulator {
namespace {

using oclgrind::Size3;

// What a unit of Hopper holds.
constexpr double kMostGroups = 32;
constexpr double kMostWarps = 64;
constexpr double kRegisterFile = 65536;
constexpr double kMostRegisters = 255;
constexpr double kLocalBytes = 228 * 1024;
constexpr double kReservedLocalBytes = 1024;  // for each group

// Groups are sampled until they agree, or until one of these is reached.
constexpr size_t kMostSampled = 64;
constexpr size_t kLeastSampled = 8;
constexpr size_t kMostWork = 1'000'000;
constexpr size_t kMostUnevenWork = 8'000'000;

// Points that cover the grid evenly, however many are taken: multiples of numbers that no fraction comes
// near.
Size3 scattered(size_t turn, Size3 groups) {
  constexpr std::array kStrides = {0.6180339887, 0.4142135624, 0.7320508076};
  Size3 id;
  for (unsigned side = 0; side < 3; ++side) {
    const double place = 0.47 + static_cast<double>(turn) * kStrides.at(side);
    id[side] = static_cast<size_t>((place - std::floor(place)) * static_cast<double>(groups[side]));
  }
  return id;
}

class Sampler {
 public:
  Sampler(const oclgrind::KernelInvocation& launch, const Code& code, const Gpu& gpu,
          const Occupancy& occupancy)
      : launch_(launch),
        code_(code),
        gpu_(gpu),
        groups_(occupancy.groups),
        unit_(gpu, occupancy.cache_bytes) {}

  Sample take() {
    const Size3 grid = launch_.getNumGroups();
    // The corners often differ from the rest, so they stand for themselves alone. They also warm the cache.
    std::vector<const GroupCost*> corners = {&run({0, 0, 0})};
    const bool brief = corners.front()->growth == 1;
    if (groups_ > 1 && brief) corners.push_back(&run({grid.x - 1, grid.y - 1, grid.z - 1}));
    std::vector<const GroupCost*> inner;
    std::optional<Size3> first;
    for (size_t turn = 0; turn < kMostSampled && !is_enough(inner); ++turn) {
      const Size3 id = scattered(turn, grid);
      if (costs_.contains({id.x, id.y, id.z})) continue;
      inner.push_back(&run(id));
      if (!first) first = id;
    }
    const double share = inner.empty() ? 1 / static_cast<double>(corners.size()) : 1 / groups_;
    for (const GroupCost* one : corners) weights_.emplace_back(one, share);
    for (const GroupCost* one : inner)
      weights_.emplace_back(
          one, (1 - share * static_cast<double>(corners.size())) / static_cast<double>(inner.size()));

    Sample sample;
    sample.counts.resize(code_.steps.size());
    for (const auto& [one, weight] : weights_) {
      for (size_t at = 0; at < one->counts.size(); ++at) add(sample.counts[at], one->counts[at], weight);
      sample.length = {sample.length.near + weight * one->length.near,
                       sample.length.far + weight * one->length.far};
      if (one->length.far > sample.longest.far) sample.longest = one->length;
    }
    if (first && brief) meet_neighbours(*first);
    sample.read_bytes = bytes_of(&Footprint::read, sample.revisited_bytes);
    sample.written_bytes = bytes_of(&Footprint::written, sample.revisited_bytes);
    sample.contention = contention();
    return sample;
  }

 private:
  using Bursts = std::unordered_set<size_t> Footprint::*;

  const GroupCost& run(Size3 id) {
    const auto [entry, is_new] = costs_.try_emplace({id.x, id.y, id.z});
    if (!is_new) return entry->second;
    if (groups_ <= gpu_.units) unit_.empty_cache();
    entry->second = run_group(launch_, id, code_, gpu_, unit_);
    work_ += entry->second.work;
    return entry->second;
  }

  [[nodiscard]] bool is_enough(const std::vector<const GroupCost*>& inner) const {
    if (inner.empty()) return false;
    size_t least = inner.front()->work;
    size_t most = least;
    for (const auto& [id, one] : costs_) {
      least = std::min(least, one.work);
      most = std::max(most, one.work);
    }
    const bool even = most - least <= most / 10;
    return even ? work_ > kMostWork || inner.size() >= kLeastSampled : work_ > kMostUnevenWork;
  }

  // Neighbours run at about the same time, so what they share is still in the second cache.
  void meet_neighbours(Size3 id) {
    centre_ = &run(id).footprint;
    for (unsigned side = 0; side < 2; ++side) {
      for (const size_t place : {id[side] - 1, id[side] + 1}) {
        Size3 other = id;
        other[side] = place;
        if (place < launch_.getNumGroups()[side]) neighbours_.push_back(&run(other).footprint);
      }
    }
  }

  // The groups cannot touch more of a buffer than lies between the lowest and the highest address seen.
  double bytes_of(Bursts bursts, double& revisited) const {
    struct Use {
      size_t low = SIZE_MAX;
      size_t high = 0;
      double touched = 0;
      double by_centre = 0;
      double by_centre_alone = 0;
    };
    const oclgrind::Memory& memory = *launch_.getContext()->getGlobalMemory();
    std::map<size_t, Use> buffers;
    for (const auto& [one, weight] : weights_) {
      std::map<size_t, size_t> counted;
      for (const size_t burst : one->footprint.*bursts) {
        const size_t address = burst * kBurstBytes;
        if (!memory.isAddressValid(address)) continue;
        const size_t buffer = memory.extractBuffer(address);
        Use& use = buffers[buffer];
        use.low = std::min(use.low, one->growth > 1 ? address - memory.extractOffset(address) : address);
        use.high = std::max(
            use.high, one->growth > 1 ? use.low + memory.getBuffer(address)->size : address + kBurstBytes);
        ++counted[buffer];
        if (&one->footprint != centre_) continue;
        ++use.by_centre;
        if (std::ranges::none_of(neighbours_,
                                 [&](const Footprint* other) { return (other->*bursts).contains(burst); }))
          ++use.by_centre_alone;
      }
      for (const auto& [buffer, count] : counted)
        buffers[buffer].touched += static_cast<double>(count * kBurstBytes) * one->growth * weight * groups_;
    }
    double once = 0;
    for (const auto& [buffer, use] : buffers) {
      const auto extent = static_cast<double>(use.high - use.low);
      once += std::min(use.touched, extent);
      // Such a buffer has about half of the second cache.
      const double misses = std::max(0.0, 1 - gpu_.l2_bytes / 2 / extent);
      if (use.by_centre > 0)
        revisited += misses * std::max(0.0, use.touched * use.by_centre_alone / use.by_centre - extent);
    }
    return once;
  }

  // A slice counts as everybody's if most of the sampled groups use it.
  [[nodiscard]] double contention() const {
    std::map<size_t, std::pair<double, size_t>> lines;
    for (const auto& [one, weight] : weights_) {
      for (const auto& [line, cycles] : one->footprint.contended) {
        lines[line].first += cycles * one->growth * weight * groups_;
        ++lines[line].second;
      }
    }
    double most = 0;
    for (const auto& [line, use] : lines) {
      if (2 * use.second > weights_.size()) most = std::max(most, use.first);
    }
    return most;
  }

  const oclgrind::KernelInvocation& launch_;
  const Code& code_;
  const Gpu& gpu_;
  double groups_;
  Unit unit_;
  std::map<std::array<size_t, 3>, GroupCost> costs_;
  size_t work_ = 0;
  std::vector<std::pair<const GroupCost*, double>> weights_;  // the share of all groups that each stands for
  const Footprint* centre_ = nullptr;
  std::vector<const Footprint*> neighbours_;
};

}  // namespace

Occupancy occupancy_of(const oclgrind::KernelInvocation& launch, const Code& code, const Gpu& gpu) {
  const auto volume = [](Size3 size) { return static_cast<double>(size.x * size.y * size.z); };
  const double items = volume(launch.getLocalSize());
  const double warps = std::ceil(items / kLanes);
  const double registers = std::min({code.registers, kMostRegisters, kRegisterFile / (warps * kLanes)});
  const auto local_bytes = static_cast<double>(launch.getKernel()->getLocalMemorySize());
  // The count of registers is a guess, so its limit is not rounded down: a small error then stays small.
  const auto [resident, limit] = std::min<std::pair<double, std::string>>({
      {std::min(kMostGroups, std::floor(kMostWarps / warps)),
       warps < 2 ? fmt::format("its work-groups have {} work-items", items) : ""},
      {std::max(1.0, std::floor(kLocalBytes / (local_bytes + kReservedLocalBytes))),
       fmt::format("a work-group takes {} bytes of local memory", local_bytes)},
      {kRegisterFile / (registers * warps * kLanes),
       fmt::format("a work-item takes about {} registers", registers)},
  });
  const double groups = volume(launch.getNumGroups());
  const double sharing = std::min(resident, std::ceil(groups / gpu.units));
  return {groups,
          warps,
          resident,
          limit,
          1 - registers / code.registers,
          std::max(gpu.l1_bytes - resident * local_bytes, gpu.l1_bytes / 8) / sharing};
}

Sample take_sample(const oclgrind::KernelInvocation& launch, const Code& code, const Gpu& gpu,
                   const Occupancy& occupancy) {
  return Sampler(launch, code, gpu, occupancy).take();
}

}  // namespace simulator
