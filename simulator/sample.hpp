// From a few work-groups to the whole launch.
#pragma once

#include "group.hpp"

namespace simulator {

/// How a launch lies on the GPU.
struct Occupancy {
  double groups = 0;
  double warps = 0;        ///< in a group
  double resident = 0;     ///< groups that a unit holds at once
  std::string limit;       ///< what keeps that from being more
  double spilled = 0;      ///< the share of the live values that find no register
  double cache_bytes = 0;  ///< a group's share of what local memory leaves of the first cache
};

Occupancy occupancy_of(const oclgrind::KernelInvocation& launch, const Code& code, const Gpu& gpu);

struct Sample {
  std::vector<Counts> counts;  ///< for each step, of the average group
  Moment length;               ///< of the average group
  Moment longest;
  // These are for the whole launch.
  double read_bytes = 0;  ///< each burst once
  double written_bytes = 0;
  double revisited_bytes = 0;  ///< what groups that lie far apart touch again, after the cache has lost it
  double contention = 0;       ///< cycles of the atomics on the busiest slice of addresses
};

Sample take_sample(const oclgrind::KernelInvocation& launch, const Code& code, const Gpu& gpu,
                   const Occupancy& occupancy);

}  // namespace simulator
