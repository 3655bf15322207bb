#pragma once

#include <cstddef>
#include <string>

#include "clbench/identity.hpp"
#include "clbench/opencl.hpp"

namespace clbench {

/// What a device says about itself. Sizes are in bytes.
struct Device : DeviceIdentity {
  cl::Device handle;
  std::string index;  ///< "PLATFORM:DEVICE"
  size_t memory = 0;
  size_t max_allocation = 0;
  size_t cache = 0;
  size_t local_memory = 0;
  size_t max_group = 0;  ///< work-items in a work-group
  size_t compute_units = 0;
  size_t vector_bytes = 0;  ///< the width of a native vector register
  int nvidia_sm = 0;        ///< compute capability times ten; 0 for other vendors
  bool fp64 = false;
  bool fp16 = false;
  bool out_of_order = false;
  bool unified_memory = false;  ///< its memory is the host's: a CPU, or an integrated GPU
  bool images = false;
  size_t clock_mhz = 0;
  size_t timer_resolution = 0;  ///< in nanoseconds, as the driver states it
  bool simulated = false;       ///< it has a GPU's name and limits, and its handle is another device's

  [[nodiscard]] bool is_gpu() const { return type == "gpu"; }
  [[nodiscard]] bool is_cpu() const { return type == "cpu"; }
};

}  // namespace clbench
