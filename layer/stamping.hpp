// Whether the driver stamps a queue's commands. The application has one view of that, and we have another.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "driver.hpp"

namespace clbench::layer {

/// A driver stamps every command that has an event, and NVIDIA's takes 6 µs over it. That one also keeps
/// OpenCL 1.0's switch, so a launch that we pass over can have the application's event and no stamps.
class Stamping {
 public:
  /// The application's own properties, with the zero that ends them.
  using List = std::vector<cl_queue_properties>;

  /// `asked` is given where we added profiling to them.
  Stamping(cl_command_queue queue, std::optional<List> asked);

  /// Every command that is enqueued while one of these lives is stamped. A null `stamping` is ignored.
  class Needed {
   public:
    explicit Needed(Stamping* stamping);
    ~Needed();
    Needed(const Needed&) = delete;
    Needed& operator=(const Needed&) = delete;

   private:
    Stamping* stamping_ = nullptr;
  };

  /// Whether `pause` can spare an event its stamps.
  [[nodiscard]] bool can_pause() const { return has_switch_ && hidden_; }

  /// Stops the stamps until they are next needed, unless another thread needs them now.
  void pause();

  /// Passes on the application's own clSetCommandQueueProperty.
  cl_int set_property(cl_command_queue_properties properties, cl_bool enable,
                      cl_command_queue_properties* old_properties);

  /// Whether the application believes that profiling is off.
  [[nodiscard]] bool hidden() const { return hidden_; }

  /// Null where the queue was made as the application asked.
  [[nodiscard]] const List* asked() const { return asked_ ? &*asked_ : nullptr; }

 private:
  void turn(bool on);

  cl_command_queue queue_;
  std::optional<List> asked_;
  bool has_switch_;
  std::atomic<bool> hidden_;
  std::mutex mutex_;  ///< held while the switch is turned, which neither waits nor runs a callback
  bool on_ = true;
  size_t needs_ = 0;
};

}  // namespace clbench::layer
