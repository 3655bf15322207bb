// A process's queues, and the commands that are under way in them.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "process.hpp"
#include "sampling.hpp"
#include "stamping.hpp"

namespace clbench::layer {

struct Command {
  std::string_view name;  ///< a kernel goes by its own, if we have met it
  Shape shape;
  cl_kernel kernel = nullptr;
  bool moves = false;  ///< whether its bytes go from one place to another
};

/// What the driver gave us for a command.
struct Receipt {
  cl_event event = nullptr;
  cl_event opening = nullptr;  ///< a marker before it, where its own event may not cover all of it
  uint64_t enqueued_ns = 0;
  bool blocking = false;
};

/// A command whose time is still to be written down.
struct Pending {
  Receipt receipt;
  Tally::Row* row = nullptr;
  uint64_t id = 0;
  uint64_t place = 0;  ///< among its queue's timed commands
  uint64_t owed = 0;   ///< launches of its row that were passed over before it
  Stretch before;
  std::vector<uint64_t> waits;
};

struct Queue {
  cl_device_id device = nullptr;
  const std::string* description = nullptr;  ///< of the device
  uint64_t* clock_offset = nullptr;  ///< from the device's clock to the host's; zero until it is known
  bool in_order = true;
  bool profiled = true;  ///< false where the driver refused it
  bool samples = false;  ///< whether launches may be passed over
  uint64_t number = 0;
  std::unique_ptr<Stamping> stamping;

  // These need the lock.
  uint64_t references = 1;  ///< the application's
  uint64_t timed = 0;
  uint64_t ended_before = 0;  ///< its commands with a lower id are known to have ended
  std::deque<Pending> pending;
  bool listed = false;  ///< as one that may have pending commands
  Stretch stretch;
  uint64_t flushed_ns = 0;  ///< when the application last began to wait for it, if it samples
  struct {
    uint64_t place = 0;
    uint64_t end = 0;  ///< by the device's clock
    uint64_t end_ns = 0;
  } latest;  ///< of the commands that have been written down
};

using QueuePointer = std::shared_ptr<Queue>;

/// It has no thread: times are collected whenever the application has waited, and now and then as it
/// enqueues.
class Profiler {
 public:
  static Profiler& instance();

  /// Set before the first use. Otherwise `finish` is left to atexit().
  static inline bool loader_calls_finish = false;

  QueuePointer add_queue(cl_command_queue handle, std::optional<Stamping::List> asked);
  /// Null for a queue that we have not met.
  QueuePointer queue(cl_command_queue handle);
  QueuePointer queue_of(cl_event event);
  void retain(Queue& queue);
  /// Our events keep a queue and its context alive, so at the last release callbacks take them over.
  void release(const QueuePointer& queue);

  /// Takes over one reference to each event of `receipt`.
  void add_command(const QueuePointer& queue, const Command& command, std::span<const cl_event> waits,
                   const Receipt& receipt);

  /// Where this launch need not be timed, its row, for `add_untimed` once the driver has accepted it.
  /// `with_event` is whether the application asks for one, which is then spared its stamps.
  Tally::Row* untimed_row(Queue& queue, const Command& command, bool with_event);
  void add_untimed(Queue& queue, Tally::Row& row, bool has_waits, cl_event event);

  /// The application is about to wait for `event`, or with none for the whole queue.
  struct Wait {
    QueuePointer queue;
    uint64_t ends_before = 0;  ///< the id of the first command that it does not cover
    uint64_t began_ns = 0;
    Stretch stretch;
  };
  Wait begin_wait(const QueuePointer& queue, cl_event event);
  void end_wait(const Wait& wait);

  /// Writes down the finished commands of this queue and of a few others, and lets go of their events.
  void collect(const QueuePointer& queue);
  /// Collects for the last time.
  void finish();

  bool holds(const Queue& queue, cl_event event);

 private:
  struct Traced {
    uint64_t id;
    cl_command_type type;
  };

  Profiler();
  Tally::Row& row_of(const Queue& queue, const Command& command);
  uint64_t count(Tally::Row& row);
  [[nodiscard]] bool may_wait(const Queue& queue, bool has_waits) const;
  void trace(Pending& command, std::span<const cl_event> waits);
  void list(const QueuePointer& queue);
  void collect(const QueuePointer& queue, size_t patience);
  bool write_down(Queue& queue, const Pending& command);
  void start_afresh();

  Process& process_ = Process::instance();
  uint64_t queue_count_ = 0;
  std::map<std::string, uint64_t> devices_;  ///< each one's description, and its clock's offset
  // An event outlives its queue, so an entry stays until its address is used again.
  std::unordered_map<cl_command_queue, QueuePointer> queues_;
  std::unordered_map<cl_event, Traced> traced_;
  std::deque<QueuePointer> listed_;
};

}  // namespace clbench::layer
