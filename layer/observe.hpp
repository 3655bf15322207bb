// How a hook passes on a command. Each that is timed gets an event, whether or not the application wants one.
#pragma once

#include <algorithm>
#include <type_traits>

#include "profiler.hpp"
#include "reads.hpp"

namespace clbench::layer {

/// The arguments that all commands share.
struct Request {
  std::string_view function;
  cl_command_queue queue;
  cl_uint wait_count;
  const cl_event* waits;
  cl_event* event;
  cl_bool blocking = CL_FALSE;
  bool bracketed = false;  ///< whether a marker before it is to show when it starts
};

/// A command that brings nothing to the host.
struct NoRead {};

/// `describe` gives the Command, and `read` its HostArea. They run only once the driver has accepted the
/// arguments.
template <class Describe, class Read, class Call>
cl_int observe(const Request& request, QueuePointer queue, Describe describe, Read read, Call call) {
  Profiler& profiler = Profiler::instance();
  Receipt receipt{.enqueued_ns = now_ns(), .blocking = request.blocking != CL_FALSE};
  cl_event* event = request.event == nullptr ? &receipt.event : request.event;
  // The new event may overwrite an element of its own wait list.
  std::span waits(request.waits, request.waits == nullptr ? 0 : request.wait_count);
  std::vector<cl_event> saved;
  if (std::ranges::any_of(waits, [&](const cl_event& wait) { return &wait == event; })) {
    saved.assign(waits.begin(), waits.end());
    waits = saved;
  }
  const cl_int status = [&] {
    const Stamping::Needed stamps(queue ? queue->stamping.get() : nullptr);
    if (request.bracketed)
      driver().clEnqueueMarkerWithWaitList(request.queue, request.wait_count, request.waits,
                                           &receipt.opening);
    return call(event);
  }();
  if (noted(request.function, status) != CL_SUCCESS || *event == nullptr) {
    if (receipt.opening != nullptr) driver().clReleaseEvent(receipt.opening);
    return status;
  }
  if (request.event != nullptr) driver().clRetainEvent(receipt.event = *event);
  if constexpr (!std::is_same_v<Read, NoRead>) {
    if (Process::instance().settings.digests_reads) digest(read(), receipt.event, receipt.blocking);
  }
  if (!queue) queue = profiler.add_queue(request.queue, std::nullopt);  // an unknown extension made it
  profiler.add_command(queue, describe(), waits, receipt);
  if (receipt.blocking) profiler.collect(queue);
  return status;
}

/// For the functions that take the queue first, and the wait list and the event last.
template <class Describe, class Read, class Function, class... Middle>
cl_int download(const Request& request, Describe describe, Read read, Function function, Middle... middle) {
  return observe(request, Profiler::instance().queue(request.queue), describe, read, [&](cl_event* event) {
    return function(request.queue, middle..., request.wait_count, request.waits, event);
  });
}

/// The same, for those that bring nothing to the host.
template <class Describe, class Function, class... Middle>
cl_int enqueue(const Request& request, Describe describe, Function function, Middle... middle) {
  return download(request, describe, NoRead(), function, middle...);
}

// A kernel's name cannot hold a hyphen, and each of these does.

inline auto transfer(std::string_view name, size_t bytes) {
  return [=] { return Command{name, {.bytes = bytes}, nullptr, true}; };
}

/// A command that moves no bytes, though it may touch that many.
inline auto chore(std::string_view name, size_t bytes = 0) {
  return [=] { return Command{name, {.bytes = bytes}}; };
}

}  // namespace clbench::layer

#define WAITS cl_uint wait_count, const cl_event *waits, cl_event *event
#define REQUEST __func__, queue, wait_count, waits, event
