#include "clbench/timer.hpp"

#include "device/devices.hpp"
#include "measure/cache_flush.hpp"
#include "measure/stopwatch.hpp"
#include "support/errors.hpp"

namespace clbench {
namespace {

Queue adopt(cl_command_queue raw) {
  cl_command_queue_properties properties = 0;
  if (clGetCommandQueueInfo(raw, CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr) !=
      CL_SUCCESS) {
    throw std::runtime_error("that is not a command queue");
  }
  if ((properties & CL_QUEUE_PROFILING_ENABLE) == 0) {
    throw std::runtime_error("create the queue with CL_QUEUE_PROFILING_ENABLE");
  }
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    throw std::runtime_error("the queue must be in order");
  }
  return {cl::CommandQueue(raw, true), "main", true};
}

// The caller has no way to make sense of a cl::Error.
template <class Action>
auto in_plain_words(Action action) {
  try {
    return action();
  } catch (const std::exception& error) {
    throw std::runtime_error("clbench::DeviceTimer: " + message_of(error));
  }
}

}  // namespace

struct DeviceTimer::Parts {
  Parts(cl_command_queue raw, Cache cache) : queue(adopt(raw)), cache(cache) {}

  double seconds(const Stopwatch::Enqueue& enqueue) {
    return in_plain_words([&] {
      if (const std::string& fault = stopwatch.clock().fault; !fault.empty()) throw std::runtime_error(fault);
      if (cache == Cache::cold) flush.enqueue();
      const Sample sample = stopwatch.time(Method::delayed, enqueue, enqueue_ns);
      enqueue_ns = sample.enqueue_ns;
      return static_cast<double>(sample.time_ns) * 1e-9;
    });
  }

  Queue queue;
  Cache cache;
  Device device = inspect(queue.handle.getInfo<CL_QUEUE_DEVICE>());
  Programs programs{device, queue, {}};
  Stopwatch stopwatch{programs, 0};
  CacheFlush flush{programs, std::nullopt};
  int64_t enqueue_ns = INT32_MAX;  // until one call has shown it, the delay is the longest
};

DeviceTimer::DeviceTimer(cl_command_queue queue, Cache cache)
    : parts_(in_plain_words([&] { return std::make_unique<Parts>(queue, cache); })) {}

DeviceTimer::~DeviceTimer() = default;

double DeviceTimer::command(const std::function<void(cl_event*)>& enqueue) {
  return parts_->seconds([&](Run& run) {
    run.enqueue("the command", [&](const cl::CommandQueue&, auto, cl::Event* event) {
      enqueue(&(*event)());
      if ((*event)() == nullptr) throw std::runtime_error("the command gave no event: did its enqueue fail?");
    });
  });
}

double DeviceTimer::commands(const std::function<void()>& enqueue) {
  return parts_->seconds([&](Run& run) { run.library("the commands", [&](auto) { enqueue(); }); });
}

}  // namespace clbench
