// A GPU, as its recorded results describe it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace simulator {

/// Times are in cycles, and rates are for one cycle of the whole device.
struct Gpu {
  std::string name;
  double units = 0;
  double cycles_per_ns = 0;
  double launch = 0;
  double fp64_share = 0;  ///< of the rate of fp32; 0 where it has none
  double l1_bytes = 0;
  double l2_bytes = 0;
  double l1_latency = 0;
  double l2_latency = 0;
  double memory_latency = 0;
  double l2_rate = 0;
  double memory_rate = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gpu, name, units, cycles_per_ns, launch, fp64_share, l1_bytes, l2_bytes,
                                   l1_latency, l2_latency, memory_latency, l2_rate, memory_rate)

/// `wanted` is a result file, or a part of the name of a device's folder in the first of `shelves` that
/// exists.
Gpu find_gpu(const std::string& wanted, const std::vector<std::filesystem::path>& shelves);

}  // namespace simulator
