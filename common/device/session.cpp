#include "device/session.hpp"

#include <algorithm>

#include "support/watchdog.hpp"

namespace clbench {

Session::Session(const Device& device, const BuildSettings& settings, double timeout_seconds)
    : device(device),
      settings(settings),
      sources(settings.kernel_dir),
      context(device.handle),
      queue(make_queue("main", true)),
      programs(device, queue, sources, settings),
      array_kernels(device, queue, programs),
      timeout_seconds_(timeout_seconds) {}

Queue Session::make_queue(const std::string& name, bool in_order) const {
  if (!in_order && !device.out_of_order) throw Unsupported("the device has no out-of-order queues");
  const cl_command_queue_properties order = in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  try {
    return {cl::CommandQueue(context, device.handle, order | CL_QUEUE_PROFILING_ENABLE), name, in_order};
  } catch (const cl::Error& error) {  // with no timestamps, the stopwatch takes the host's clock and says so
    if (error.err() != CL_INVALID_QUEUE_PROPERTIES) throw;
    return {cl::CommandQueue(context, device.handle, order), name, in_order};
  }
}

const Queue& Session::named_queue(const std::string& name, bool in_order) {
  const std::pair key(name, in_order);
  if (!queues_.contains(key)) queues_.emplace(key, make_queue(name, in_order));
  return queues_.at(key);
}

std::span<std::byte> Session::staging() {
  const size_t mebibytes = device.is_gpu() ? 64 : 8;
  const size_t bytes = std::min(mebibytes << 20U, device.memory / 16);
  if (!staging_) staging_.emplace(queue.handle, bytes);
  return {staging_->data(), bytes};
}

bool Session::drain() {
  const watchdog::Deadline deadline(timeout_seconds_);
  try {
    for (const auto& [name, other] : queues_) other.handle.finish();
    cl_uint word = 0;
    queue.handle.enqueueWriteBuffer(cl::Buffer(context, CL_MEM_READ_WRITE, sizeof word), CL_TRUE, 0,
                                    sizeof word, &word);
    queue.handle.finish();
    return true;
  } catch (const cl::Error&) {
    return false;
  }
}

}  // namespace clbench
