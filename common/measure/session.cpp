#include "measure/session.hpp"

#include "support/watchdog.hpp"

namespace clbench {

Session::Session(const Device& device, const BuildSettings& settings, const Timing& timing)
    : device(device), settings(settings), timing(timing) {}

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

bool Session::drain() {
  const watchdog::Deadline deadline(timing.timeout_seconds);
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
