// Runs one work-group in Oclgrind, warp by warp.
#pragma once

#include "requests.hpp"

namespace simulator {

/// A time in cycles, kept twice: as if the second cache held all that the first misses, and as if it held
/// none.
struct Moment {
  double near = 0;
  double far = 0;
};

struct GroupCost {
  std::vector<Counts> counts;  ///< for each step
  Moment length;               ///< with the compute unit to itself
  Footprint footprint;
  size_t work = 0;    ///< instructions that Oclgrind ran
  double growth = 1;  ///< how much longer it was than the part that all of its work-items ran
};

/// A long group is cut short. One work-item then runs to the end, and the others are taken to keep pace with
/// it.
GroupCost run_group(const oclgrind::KernelInvocation& launch, oclgrind::Size3 id, const Code& code,
                    const Gpu& gpu, Unit& unit);

}  // namespace simulator
