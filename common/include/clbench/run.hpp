#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "clbench/buffer.hpp"
#include "clbench/kernel.hpp"

namespace clbench {

/// A command queue with profiling on. Its name is its track in a trace.
struct Queue {
  cl::CommandQueue handle;
  std::string name;
  bool in_order = true;
};

/// A command of this run that others can wait for.
using Step = size_t;

/// Enqueues the commands of one run, and keeps their events for the harness to time and trace.
/// `on`, `after` and `named` apply to the next command alone:
///
///     run.on(compute).after({a, b}).named("A+B").launch(add, add.cover(n), x, y, sum);
class Run {
 public:
  using Enqueue = std::function<void(const cl::CommandQueue&, const std::vector<cl::Event>*, cl::Event*)>;

  struct Command {
    std::string name;
    const Queue* queue = nullptr;
    std::vector<Step> waits;
    cl::Event opening;  ///< the marker ahead of a library call; null for other commands
    cl::Event event;
  };

  /// No command starts before `gate`, which is the last event of the main queue.
  Run(const Queue& main, cl::Event gate) : main_(main), gate_(std::move(gate)) {}

  Run& on(const Queue& queue);
  Run& after(std::vector<Step> steps);
  Run& named(std::string name);

  /// Launches a kernel. Scalars must have the size of the kernel's parameter: size_t is ulong.
  template <class... Args>
  Step launch(const Kernel& kernel, const Grid& grid, const Args&... args) {
    cl::Kernel handle = kernel.handle();
    [[maybe_unused]] cl_uint index = 0;
    (handle.setArg(index++, argument(args)), ...);
    return enqueue(kernel.name(), [&](const cl::CommandQueue& queue, auto waits, auto event) {
      queue.enqueueNDRangeKernel(handle, grid.offset, grid.global, grid.local, waits, event);
    });
  }

  /// Copies `count` elements from index `first` of a host array to the same place on the device.
  template <class T>
  Step upload(const Buffer<T>& from, const Buffer<T>& to, size_t first, size_t count) {
    return enqueue("upload " + to.name(), [&](const cl::CommandQueue& queue, auto waits, auto event) {
      queue.enqueueWriteBuffer(to.memory(), CL_FALSE, first * sizeof(T), count * sizeof(T),
                               from.host() + first, waits, event);
    });
  }

  /// The reverse of `upload`.
  template <class T>
  Step download(const Buffer<T>& from, const Buffer<T>& to, size_t first, size_t count) {
    return enqueue("download " + from.name(), [&](const cl::CommandQueue& queue, auto waits, auto event) {
      queue.enqueueReadBuffer(from.memory(), CL_FALSE, first * sizeof(T), count * sizeof(T),
                              to.host() + first, waits, event);
    });
  }

  /// Maps a device array, copies a whole host array into it and unmaps it. The host waits and does the
  /// copying, so the case should set `includes_host`.
  template <class T>
  Step upload_mapped(const Buffer<T>& from, const Buffer<T>& to) {
    return mapped(to.name(), to.memory(), from.host(), from.bytes(), true);
  }

  /// The reverse of `upload_mapped`.
  template <class T>
  Step download_mapped(const Buffer<T>& from, const Buffer<T>& to) {
    return mapped(from.name(), from.memory(), to.host(), to.bytes(), false);
  }

  /// Any other command: `enqueue` passes the wait list and the event on to OpenCL.
  Step enqueue(const std::string& name, const Enqueue& enqueue);

  /// A call that enqueues any number of commands on an in-order queue. Markers around it time them all.
  Step library(const std::string& name, const std::function<void(cl_command_queue*)>& call);

  [[nodiscard]] const std::vector<Command>& commands() const { return commands_; }
  /// The queues that have commands.
  [[nodiscard]] const std::vector<const Queue*>& queues() const { return queues_; }

 private:
  Step mapped(const std::string& name, const cl::Buffer& memory, void* host, size_t bytes, bool upload);

  template <class T>
  static const cl::Buffer& argument(const Buffer<T>& buffer) {
    return buffer.memory();
  }
  template <class T>
  static const T& argument(const T& value) {
    return value;
  }

  const Queue& main_;
  cl::Event gate_;
  Command next_;
  std::vector<Command> commands_;
  std::vector<const Queue*> queues_;
};

}  // namespace clbench
