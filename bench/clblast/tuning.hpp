// --clblast-params: the output of CLBlast's tuners.
#pragma once

#include "clblast/calls.hpp"

namespace bench {

bool has_clblast_tuning(clblast::Precision precision);

/// CLBlast's overrides hold for the whole process. This applies the tuned parameters while it lives, and then
/// puts the library's own back, so that the tuned and untuned variants can run side by side.
class ClblastTuning {
 public:
  ClblastTuning(const clbench::Device& device, clblast::Precision precision);
  ClblastTuning(const ClblastTuning&) = delete;
  ClblastTuning& operator=(const ClblastTuning&) = delete;
  ~ClblastTuning();

 private:
  cl_device_id device_;
  clblast::Precision precision_;
  ClblastParameters defaults_;
};

}  // namespace bench
