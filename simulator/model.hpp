// From counts to a time.
#pragma once

#include "sample.hpp"

namespace simulator {

enum class Limit {
  instructions,
  integers,
  doubles,
  special,
  pipe,
  l2,
  memory,
  atomics,
  dispatch,
  latency,
  texture
};

struct Estimate {
  double time_ns = 0;
  std::map<Limit, double> cycles;  ///< what the launch would take under each limit alone
  double memory_bytes = 0;
};

/// With `cold`, the launch starts with nothing in the caches.
Estimate estimate(const Sample& sample, const Occupancy& occupancy, const Gpu& gpu, bool cold);

/// The time that it takes to fill so many bytes.
double clearing_ns(double bytes, const Gpu& gpu);

}  // namespace simulator
