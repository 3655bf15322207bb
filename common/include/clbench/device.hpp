#pragma once

#include <cstddef>
#include <string>

#include "clbench/opencl.hpp"

namespace clbench {

/// What a device says about itself. Sizes are in bytes.
struct Device {
  cl::Device handle;
  std::string index;  ///< "PLATFORM:DEVICE"
  std::string name;
  std::string type;  ///< "gpu", "cpu" or "other"
  std::string platform;
  std::string driver;
  std::string id;  ///< a hash that tells two cards of one model apart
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
  std::string board = {};        ///< the name on the box, which for AMD is not `name`
  std::string model = {};        ///< what two results must share to be gated against each other
  std::string bus_address = {};  ///< "0000:03:00.0"; empty where unknown
  std::string uuid = {};         ///< 16 bytes, or none
  bool unified_memory = false;   ///< its memory is the host's: a CPU, or an integrated GPU
  bool images = false;
  size_t clock_mhz = 0;
  size_t timer_resolution = 0;  ///< in nanoseconds, as the driver states it

  [[nodiscard]] bool is_gpu() const { return type == "gpu"; }
  [[nodiscard]] bool is_cpu() const { return type == "cpu"; }
};

}  // namespace clbench
