// --clblast-params: the output of CLBlast's tuners.
#pragma once

#include "clblast/calls.hpp"

namespace bench {

bool has_clblast_tuning();

/// CLBlast's overrides hold for the whole process. This applies the tuned parameters while it lives, and then
/// puts the library's own back, so that the tuned and untuned variants can run side by side.
class ClblastTuning {
 public:
  explicit ClblastTuning(const clbench::Device& device);
  ClblastTuning(const ClblastTuning&) = delete;
  ClblastTuning& operator=(const ClblastTuning&) = delete;
  ~ClblastTuning();

 private:
  cl_device_id device_;
  ClblastParameters defaults_;
};

}  // namespace bench
