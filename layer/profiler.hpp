// What the layer knows of a process: its queues, its programs, and the commands that are under way.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "driver.hpp"
#include "stamping.hpp"
#include "tally.hpp"

namespace clbench::layer {

struct Program {
  uint64_t code = 0;  ///< zero where it is unknown
  uint64_t options_hash = 0;
  std::string options;
};

struct Command {
  std::string_view name;  ///< empty for a kernel
  Shape shape;
  cl_kernel kernel = nullptr;
};

/// It uses no thread and no callback: times are collected whenever the application has waited, and now and
/// then as it enqueues. The lock is never held during a call to the driver, whose callbacks may call us.
class Profiler {
 public:
  static Profiler& instance();

  /// Set before the first use. Otherwise `finish` is left to atexit().
  static inline bool loader_calls_finish = false;

  void add_queue(cl_command_queue handle, std::optional<Stamping::List> asked);
  /// Null for a queue that we have not met.
  std::shared_ptr<Stamping> stamping_of(cl_command_queue handle);

  void set_program(cl_program handle, Program program);
  Program program(cl_program handle);

  /// Takes over one reference to `event`.
  void add_command(cl_command_queue handle, const Command& command, std::span<const cl_event> waits,
                   cl_event event);

  /// Where this launch need not be timed, its row, for `count_untimed` once the driver has accepted it.
  /// `with_event` is whether the application asks for one, which is then spared its stamps.
  Tally::Row* may_pass_over(cl_command_queue handle, const Command& command, bool with_event);
  void count_untimed(Tally::Row& row);

  /// Writes down the commands that have finished, and lets go of their events.
  void collect();
  /// Passes on the application's clFinish, and collects.
  cl_int finish_queue(cl_command_queue handle);
  /// Collects for the last time.
  void finish();

  bool holds(cl_event event);

 private:
  struct Pending {
    cl_event event = nullptr;
    Tally::Row* row = nullptr;
    uint64_t id = 0;
    std::vector<uint64_t> waits;
    uint64_t stands_for = 1;  ///< launches, with those that were passed over before it
  };
  struct Queue {
    cl_device_id device = nullptr;
    std::string device_text;
    bool in_order = true;
    bool profiled = true;  ///< false where the driver refused it
    bool samples = false;  ///< whether launches may be passed over
    std::shared_ptr<Stamping> stamping;
    uint64_t number = 0;
    uint64_t commands = 0;
    uint64_t ended_before = 0;  ///< its commands with a lower id are known to have ended
    bool busy = false;          ///< whether busy_ lists it
    std::deque<Pending> pending;
  };
  struct Traced {
    uint64_t id;
    cl_command_type type;
  };

  struct Named {
    std::string name;
    cl_program program = nullptr;
  };

  Profiler();
  static Named name_of(const Command& command);
  const Program& built(cl_program handle) const;
  std::shared_ptr<Queue> queue(cl_command_queue handle);
  void trace(Pending& command, std::span<const cl_event> waits);
  void collect(const std::shared_ptr<Queue>& queue, int patience);
  bool write_down(Queue& queue, const Pending& command);
  void expect(const std::shared_ptr<Queue>& queue, Pending command, bool first);
  void start_afresh();

  std::timed_mutex mutex_;
  std::string folder_;
  uint64_t trace_limit_ = 0;
  std::string sampling_;
  Tally* tally_ = nullptr;  ///< made at the first command, and never freed: other threads may outlive exit()
  uint64_t commands_ = 0;
  uint64_t queue_count_ = 0;
  // An event outlives its queue and a kernel its program, so an entry stays until its address is used again.
  std::unordered_map<cl_command_queue, std::shared_ptr<Queue>> queues_;
  std::unordered_map<cl_program, Program> programs_;
  std::unordered_map<cl_event, Traced> traced_;
  std::vector<std::shared_ptr<Queue>> busy_;
};

}  // namespace clbench::layer
