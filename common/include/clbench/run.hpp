#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clbench/buffer.hpp"
#include "clbench/kernel.hpp"
#include "clbench/terms.hpp"

namespace clbench {

/// A command queue with profiling on. Its name is its track in a trace.
struct Queue {
  cl::CommandQueue handle;
  std::string name;
  bool in_order = true;
};

/// The argument for a `local T*` parameter: so many elements for each work-group.
template <class T>
class LocalArray {
 public:
  explicit LocalArray(size_t count) : bytes_(elements(count, sizeof(T))) {}

  /// For Run.
  [[nodiscard]] detail::Argument as_argument() const {
    return {detail::Argument::type_of<T>(detail::Argument::Kind::local), bytes_};
  }

 private:
  size_t bytes_;
};

/// A command of this run that others can wait for.
using Step = size_t;

/// Enqueues the commands of one run, and keeps their events for the harness to time and trace.
/// `on`, `after`, `named` and `vouch` apply to the next command alone:
///
///     run.on(compute).after({a, b}).named("A+B").launch(add, add.cover(n), x, y, sum);
class Run {
 public:
  using Enqueue = std::function<void(const cl::CommandQueue&, const std::vector<cl::Event>*, cl::Event*)>;

  struct Command {
    std::string name;
    const Queue* queue = nullptr;
    std::vector<Step> waits;
    cl::Event opening;  ///< the kernel ahead of a library call; null for other commands
    cl::Event event;
    std::shared_ptr<const Kernel::Code> code = {};  ///< null unless it is a launch
    Grid grid = {};
    detail::Terms terms = {};
    bool vouched = false;
    size_t cleared = 0;  ///< the bytes that it sets to 0
  };

  /// When a command ran, in nanoseconds from the start of the run.
  struct Interval {
    std::string name;
    uint64_t start_ns = 0;
    uint64_t end_ns = 0;
  };

  /// For the harness: what this run is passing to OpenCL at the moment.
  enum class Passing { nothing, command, library };

  /// No command starts before `gate`, which is the last event of the main queue. `bracket` is the kernel
  /// around a library call, with its arguments set; a run without one is not timed.
  explicit Run(const Queue& main, cl::Event gate = {}, cl::Kernel bracket = {})
      : main_(main), gate_(std::move(gate)), bracket_(std::move(bracket)) {}

  Run& on(const Queue& queue);
  Run& after(std::vector<Step> steps);
  Run& named(std::string name);

  /// Promises that these values, texts and arrays determine all that the next command asks of the device.
  /// Without that, a row that uses `enqueue`, `library` or memory of its own has no work_id.
  template <class... Values>
  Run& vouch(const Values&... values) {
    static_assert((detail::Terms::kCanHold<Values> && ...), "vouch takes plain values, text and Buffers");
    add_terms(values...);
    next_.vouched = true;
    return *this;
  }

  /// Launches a kernel. Each argument is a Buffer, an Image, a Sampler, a LocalArray, or a value of the
  /// parameter's own type: size_t is ulong.
  template <class... Args>
  Step launch(const Kernel& kernel, const Grid& grid, const Args&... args) {
    add_terms(args...);
    const auto bound = [&] { return std::vector<detail::Argument>{argument(args)...}; };
    return launch_with(kernel, grid, sizeof...(Args), (detail::Terms::kCanHold<Args> && ...), bound);
  }

  /// Copies `count` elements from index `first` of a host array to the same index on the device, or to
  /// `place`.
  template <class T>
  Step upload(const Buffer<T>& from, const Buffer<T>& to, size_t first, size_t count,
              std::optional<size_t> place = {}) {
    vouch("upload", from, to, first, count, place.value_or(first));
    return enqueue("upload " + to.name(), [&](const cl::CommandQueue& queue, auto waits, auto event) {
      queue.enqueueWriteBuffer(to.memory(), CL_FALSE, place.value_or(first) * sizeof(T), count * sizeof(T),
                               from.host() + first, waits, event);
    });
  }

  /// The same from the device to a host array.
  template <class T>
  Step download(const Buffer<T>& from, const Buffer<T>& to, size_t first, size_t count,
                std::optional<size_t> place = {}) {
    vouch("download", from, to, first, count, place.value_or(first));
    return enqueue("download " + from.name(), [&](const cl::CommandQueue& queue, auto waits, auto event) {
      queue.enqueueReadBuffer(from.memory(), CL_FALSE, first * sizeof(T), count * sizeof(T),
                              to.host() + place.value_or(first), waits, event);
    });
  }

  /// Maps a device array, copies a whole host array into it and unmaps it. The host waits and does the
  /// copying, so the case should set `includes_host`.
  template <class T>
  Step upload_mapped(const Buffer<T>& from, const Buffer<T>& to) {
    return vouch("mapped upload", from, to).library("mapped upload " + to.name(), [&](auto queue) {
      copy_mapped(*queue, to.memory(), from.host(), from.bytes(), true);
    });
  }

  /// The reverse of `upload_mapped`.
  template <class T>
  Step download_mapped(const Buffer<T>& from, const Buffer<T>& to) {
    return vouch("mapped download", from, to).library("mapped download " + from.name(), [&](auto queue) {
      copy_mapped(*queue, from.memory(), to.host(), to.bytes(), false);
    });
  }

  /// Sets every element of a device array to 0.
  template <class T>
  Step clear(const Buffer<T>& buffer) {
    vouch("clear", buffer);
    next_.cleared = buffer.bytes();
    return enqueue("clear " + buffer.name(), [&](const cl::CommandQueue& queue, auto waits, auto event) {
      queue.enqueueFillBuffer(buffer.memory(), detail::ScalarOf<T>{}, 0, buffer.bytes(), waits, event);
    });
  }

  /// Any other command: `enqueue` passes the wait list and the event on to OpenCL.
  Step enqueue(const std::string& name, const Enqueue& enqueue);

  /// A call that enqueues any number of commands on an in-order queue. It is timed from the end of a
  /// kernel of one work-item ahead of it to the start of another behind it.
  Step library(const std::string& name, const std::function<void(cl_command_queue*)>& call);

  [[nodiscard]] const std::vector<Command>& commands() const { return commands_; }
  /// The queues that have commands.
  [[nodiscard]] const std::vector<const Queue*>& queues() const { return queues_; }

  // The rest is for the harness.

  /// Commands are then noted, and do not reach the device.
  void make_dry() { dry_ = true; }
  /// A dry run then throws at its next command. The fixture may be waiting for results that never come.
  void give_up_if_dry() { gave_up_ = dry_; }
  [[nodiscard]] bool gave_up() const { return gave_up_; }
  /// It is called ahead of each launch.
  using Watcher =
      std::function<void(const Run&, const Kernel&, const Grid&, std::span<const detail::Argument>)>;
  void set_watcher(Watcher watcher) { watcher_ = std::move(watcher); }
  [[nodiscard]] const Queue& main_queue() const { return main_; }
  [[nodiscard]] Passing passing() const { return passing_; }
  /// The queue that has this handle. It lives as long as the run.
  const Queue& queue_of(cl_command_queue handle);
  /// Takes over the commands of another run, which wait for none of its own.
  void append(const Run& other);
  /// Adds to what the next command's hash covers.
  template <class... Values>
  void add_terms(const Values&... values) {
    (next_.terms.add(values), ...);
  }
  /// A dry run does not ask for the arguments, since an array's handle allocates it.
  Step launch_with(const Kernel& kernel, const Grid& grid, size_t count, bool all_noted,
                   const std::function<std::vector<detail::Argument>()>& bound);

 private:
  // This is timed as a library call, because NVIDIA stamps a map and an unmap by clocks that disagree by
  // milliseconds.
  static void copy_mapped(cl_command_queue raw, const cl::Buffer& memory, void* host, size_t bytes,
                          bool upload);

  template <class T>
  static detail::Argument argument(const T& value) {
    using Kind = detail::Argument::Kind;
    if constexpr (requires { value.as_argument(); }) {
      return value.as_argument();
    } else if constexpr (std::is_same_v<T, cl::LocalSpaceArg>) {
      return {{Kind::local}, value.size_};
    } else if constexpr (std::is_base_of_v<cl::Memory, T>) {
      return {{std::is_base_of_v<cl::Buffer, T> ? Kind::buffer : Kind::opaque}, sizeof(cl_mem), &value};
    } else if constexpr (detail::Terms::kIsPlain<T> && !std::is_null_pointer_v<T>) {
      return {detail::Argument::type_of<T>(Kind::value), sizeof value, &value};
    } else {
      return {{Kind::opaque}, sizeof value, &value};
    }
  }

  const Queue& main_;
  cl::Event gate_;
  cl::Kernel bracket_;
  bool dry_ = false;
  bool gave_up_ = false;
  Passing passing_ = Passing::nothing;
  Watcher watcher_;
  Command next_;
  std::vector<Command> commands_;
  std::vector<const Queue*> queues_;
  std::vector<std::shared_ptr<const Queue>> plain_queues_;
};

}  // namespace clbench
