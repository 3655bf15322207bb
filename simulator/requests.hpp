// What the memory system does for one access by a warp.
#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "code.hpp"

namespace simulator {

constexpr size_t kSectorBytes = 32;
constexpr size_t kBurstBytes = 64;  ///< the least that moves to or from memory
constexpr size_t kLineBytes = 128;

struct LaneAddress {
  size_t lane;
  size_t address;  ///< Oclgrind's, whose high bits number the buffer
};

/// What a work-group touched of global memory.
struct Footprint {
  std::unordered_set<size_t> read;     ///< bursts
  std::unordered_set<size_t> written;  ///< bursts
  std::unordered_map<size_t, double>
      contended;  ///< for each slice of addresses, the cycles that its atomics take
};

/// A compute unit's local memory and first cache. The sampled work-groups use one, one after another.
class Unit {
 public:
  /// `cache_bytes` is a work-group's share of the cache.
  Unit(const Gpu& gpu, double cache_bytes) : gpu_(gpu), cache_lines_(cache_bytes / kLineBytes) {}

  struct Reply {
    double latency = 0;
    double missed = 0;  ///< from 0 to 1: whether it waits for the second cache or for memory
  };

  /// Adds what the request costs to `counts`.
  Reply request(const Step& step, std::span<const LaneAddress> lanes, size_t bytes, Counts& counts);

  void empty_cache() { cached_.clear(); }

  Footprint footprint;

 private:
  struct Line {
    double used_at = 0;  ///< in lines filled
    unsigned sectors = 0;
  };

  Reply global_request(const Step& step, std::span<const LaneAddress> lanes, size_t bytes, Counts& counts);
  double load_sector(size_t sector);

  const Gpu& gpu_;
  double cache_lines_;
  double filled_ = 0;
  std::unordered_map<size_t, Line> cached_;
};

}  // namespace simulator
