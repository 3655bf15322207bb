#include "stamping.hpp"

#include <utility>

namespace clbench::layer {
namespace {

// Other drivers refuse the call, or leave a null pointer in its place.
bool has_switch(cl_command_queue queue) {
  auto* const device = info<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  auto* const platform = info<cl_platform_id>(driver().clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  return driver().clSetCommandQueueProperty != nullptr &&
         text_info(driver().clGetPlatformInfo, platform, CL_PLATFORM_VENDOR) == "NVIDIA Corporation" &&
         driver().clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, nullptr) == CL_SUCCESS;
}

}  // namespace

Stamping::Stamping(cl_command_queue queue, std::optional<List> asked)
    : queue_(queue),
      asked_(std::move(asked)),
      has_switch_(asked_ && has_switch(queue)),
      hidden_(asked_.has_value()) {}

Stamping::Needed::Needed(Stamping* stamping) {
  if (stamping == nullptr || !stamping->has_switch_) return;  // without the switch, the stamps never stop
  stamping_ = stamping;
  const std::lock_guard lock(stamping_->mutex_);
  ++stamping_->needs_;
  stamping_->turn(true);
}

Stamping::Needed::~Needed() {
  if (stamping_ == nullptr) return;
  const std::lock_guard lock(stamping_->mutex_);
  --stamping_->needs_;
}

void Stamping::pause() {
  const std::lock_guard lock(mutex_);
  if (needs_ == 0 && can_pause()) turn(false);
}

void Stamping::turn(bool on) {
  if (std::exchange(on_, on) != on)
    driver().clSetCommandQueueProperty(queue_, CL_QUEUE_PROFILING_ENABLE, on ? CL_TRUE : CL_FALSE, nullptr);
}

cl_int Stamping::set_property(cl_command_queue_properties properties, cl_bool enable,
                              cl_command_queue_properties* old_properties) {
  // Not under the lock, since a change of order waits for the queue's commands.
  const cl_int status = driver().clSetCommandQueueProperty(queue_, properties, enable, old_properties);
  if (status != CL_SUCCESS) return status;
  const std::lock_guard lock(mutex_);
  if (hidden_ && old_properties != nullptr) *old_properties &= ~cl_bitfield{CL_QUEUE_PROFILING_ENABLE};
  if ((properties & CL_QUEUE_PROFILING_ENABLE) != 0) {
    hidden_ = enable == CL_FALSE;
    on_ = false;  // another thread may have turned it since
    turn(true);
  }
  return status;
}

}  // namespace clbench::layer
