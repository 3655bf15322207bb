#include "profiler.hpp"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <utility>

#include "devices.hpp"

namespace clbench::layer {
namespace {

constexpr uint64_t kCommandsBetweenPolls = 16;
// How many unfinished commands of an out-of-order queue to look past.
constexpr size_t kPatienceOfPoll = 4;
constexpr size_t kPatienceAfterWait = 64;
constexpr size_t kOtherQueuesAfterWait = 4;

void let_go(const Receipt& receipt) {
  if (receipt.opening != nullptr) driver().clReleaseEvent(receipt.opening);
  driver().clReleaseEvent(receipt.event);
}

uint64_t time_between(uint64_t earlier, uint64_t later) { return later - std::min(earlier, later); }

}  // namespace

Profiler& Profiler::instance() {
  static auto* const profiler = new Profiler;
  return *profiler;
}

Profiler::Profiler() {
  pthread_atfork(nullptr, nullptr, [] { instance().start_afresh(); });
  // The driver has started by now, so this runs before its own handlers.
  if (!loader_calls_finish) std::atexit([] { instance().finish(); });
}

void Profiler::finish() {
  // A signal handler may call exit() on the thread that holds the lock.
  if (!process_.mutex.try_lock_for(std::chrono::seconds(1))) return;
  const std::deque<QueuePointer> queues = listed_;
  for (const auto& queue : queues) queue->ended_before = UINT64_MAX;  // no timing is left to disturb
  process_.mutex.unlock();
  for (const auto& queue : queues) collect(queue, kPatienceAfterWait);
}

// In the child of a fork, the commands under way are the parent's.
void Profiler::start_afresh() {
  for (const auto& [handle, queue] : queues_) {
    queue->pending.clear();
    queue->listed = false;
    queue->stretch = {};
    queue->ended_before = 0;
  }
  listed_.clear();
  traced_.clear();
}

QueuePointer Profiler::add_queue(cl_command_queue handle, std::optional<Stamping::List> asked) {
  const auto query = driver().clGetCommandQueueInfo;
  auto queue = std::make_shared<Queue>();
  queue->device = info<cl_device_id>(query, handle, CL_QUEUE_DEVICE);
  const std::string description = describe_device(queue->device);
  const auto properties = info<cl_command_queue_properties>(query, handle, CL_QUEUE_PROPERTIES);
  queue->in_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  queue->profiled = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  const auto type = info<cl_device_type>(driver().clGetDeviceInfo, queue->device, CL_DEVICE_TYPE);
  const std::string& sampling = process_.settings.sampling;
  queue->samples = sampling == "always" || (sampling != "never" && (type & CL_DEVICE_TYPE_CPU) == 0);
  queue->stamping = std::make_unique<Stamping>(handle, std::move(asked));
  const std::lock_guard lock(process_.mutex);
  const auto device = devices_.try_emplace(description).first;
  queue->description = &device->first;
  queue->clock_offset = &device->second;
  queue->number = ++queue_count_;
  return queues_[handle] = queue;
}

QueuePointer Profiler::queue(cl_command_queue handle) {
  const std::lock_guard lock(process_.mutex);
  const auto found = queues_.find(handle);
  return found == queues_.end() ? nullptr : found->second;
}

QueuePointer Profiler::queue_of(cl_event event) {
  return queue(info<cl_command_queue>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
}

void Profiler::retain(Queue& queue) {
  const std::lock_guard lock(process_.mutex);
  ++queue.references;
}

void Profiler::release(const QueuePointer& queue) {
  collect(queue);
  std::unique_lock lock(process_.mutex);
  if (--queue->references > 0) return;
  std::deque<Pending> commands = std::exchange(queue->pending, {});
  lock.unlock();

  using Orphan = std::pair<QueuePointer, Pending>;
  const auto on_end = [](cl_event, cl_int, void* data) {
    const std::unique_ptr<Orphan> orphan(static_cast<Orphan*>(data));
    instance().write_down(*orphan->first, orphan->second);
    let_go(orphan->second.receipt);
  };
  for (Pending& command : commands) {
    auto* const orphan = new Orphan(queue, std::move(command));
    cl_event event = orphan->second.receipt.event;
    if (driver().clSetEventCallback(event, CL_COMPLETE, on_end, orphan) != CL_SUCCESS)
      on_end(event, 0, orphan);
  }
}

// This and the next two need the lock.
Tally::Row& Profiler::row_of(const Queue& queue, const Command& command) {
  const Kernel* kernel = process_.programs.kernel(command.kernel);
  if (kernel == nullptr) return process_.tally().row(command.name, command.shape, "", *queue.description);
  Shape shape = command.shape;
  shape.code = kernel->program->code;
  shape.options = kernel->program->options_hash;
  return process_.tally().row(kernel->name, shape, kernel->program->options, *queue.description);
}

// Returns the command's id.
uint64_t Profiler::count(Tally::Row& row) {
  if (row.record != nullptr) ++row.record->launches;
  ProcessRecord& figures = process_.figures();
  const uint64_t build_ns = std::exchange(process_.unplaced_build_ns, 0);
  if (figures.commands > 0) figures.span_build_ns += build_ns;
  return figures.commands++;
}

bool Profiler::may_wait(const Queue& queue, bool has_waits) const {
  return !queue.in_order || (has_waits && (queue_count_ > 1 || process_.has_user_events));
}

Tally::Row* Profiler::untimed_row(Queue& queue, const Command& command, bool with_event) {
  // An event that is stamped anyway costs as much whether or not we read it.
  if (!queue.samples || (with_event && !queue.stamping->can_pause())) return nullptr;
  std::unique_lock lock(process_.mutex);
  if (process_.figures().commands < process_.settings.trace_limit) return nullptr;
  Tally::Row& row = row_of(queue, command);
  if (!may_pass_over(row)) return nullptr;
  lock.unlock();
  if (with_event) queue.stamping->pause();
  return &row;
}

void Profiler::add_untimed(Queue& queue, Tally::Row& row, bool has_waits, cl_event event) {
  const std::lock_guard lock(process_.mutex);
  count(row);
  pass_over(row, queue.stretch);
  queue.stretch.may_wait |= may_wait(queue, has_waits);
  queue.stretch.last_event = event;
}

void Profiler::add_command(const QueuePointer& queue, const Command& command, std::span<const cl_event> waits,
                           const Receipt& receipt) {
  std::unique_lock lock(process_.mutex);
  Tally::Row& row = row_of(*queue, command);
  RowRecord* record = row.record;
  const uint64_t owed = record == nullptr ? 0 : std::exchange(record->owed, 0);
  Pending pending{receipt, &row, count(row), ++queue->timed, owed, std::exchange(queue->stretch, {}), {}};
  pending.before.may_wait |= may_wait(*queue, !waits.empty());
  ProcessRecord& figures = process_.figures();
  if (pending.id == 0) figures.first_ns = receipt.enqueued_ns;
  if (receipt.blocking) queue->flushed_ns = receipt.enqueued_ns;
  if (command.moves) figures.moved_bytes += command.shape.bytes;
  const bool is_new_kernel = command.kernel != nullptr && record != nullptr && record->launches == 1;
  const bool poll = pending.place % kCommandsBetweenPolls == 0;
  if (pending.id < process_.settings.trace_limit) {
    lock.unlock();
    trace(pending, waits);
    lock.lock();
  }
  if (queue->profiled) {
    queue->pending.push_back(std::move(pending));
    list(queue);
  }
  lock.unlock();

  if (is_new_kernel) {
    const auto query = driver().clGetKernelWorkGroupInfo;
    record->local_bytes = info<cl_ulong>(query, command.kernel, queue->device, CL_KERNEL_LOCAL_MEM_SIZE);
    record->private_bytes = info<cl_ulong>(query, command.kernel, queue->device, CL_KERNEL_PRIVATE_MEM_SIZE);
  }
  if (!queue->profiled) let_go(receipt);
  if (poll) collect(queue, kPatienceOfPoll);
}

// A marker or a user event may have the address of a command that is gone, but never its type.
void Profiler::trace(Pending& command, std::span<const cl_event> waits) {
  const auto type_of = [](cl_event event) {
    return info<cl_command_type>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
  };
  for (cl_event wait : waits) {
    const cl_command_type type = type_of(wait);
    const std::lock_guard lock(process_.mutex);
    const auto found = traced_.find(wait);
    if (found != traced_.end() && found->second.type == type) command.waits.push_back(found->second.id);
  }
  const cl_command_type type = type_of(command.receipt.event);
  const std::lock_guard lock(process_.mutex);
  traced_[command.receipt.event] = {command.id, type};
}

// Needs the lock.
void Profiler::list(const QueuePointer& queue) {
  if (!std::exchange(queue->listed, true)) listed_.push_back(queue);
}

Profiler::Wait Profiler::begin_wait(const QueuePointer& queue, cl_event event) {
  Wait wait{queue, 0, 0, {}};
  if (!queue || (event != nullptr && !queue->samples)) return wait;
  const std::lock_guard lock(process_.mutex);
  if (event == nullptr && queue->timed > 0) wait.ends_before = process_.figures().commands;
  if (queue->samples) wait.began_ns = queue->flushed_ns = now_ns();
  if (event == nullptr || event == queue->stretch.last_event)
    wait.stretch = std::exchange(queue->stretch, {});
  return wait;
}

void Profiler::end_wait(const Wait& wait) {
  const uint64_t ended_ns = wait.stretch.launches.empty() ? 0 : now_ns();
  if (wait.ends_before > 0) {
    const std::lock_guard lock(process_.mutex);
    wait.queue->ended_before = std::max(wait.queue->ended_before, wait.ends_before);
  }
  collect(wait.queue);
  if (ended_ns == 0) return;
  const std::lock_guard lock(process_.mutex);
  account_for(wait.stretch, time_between(std::max(wait.began_ns, wait.queue->latest.end_ns), ended_ns));
  process_.figures().last_ns = std::max(process_.figures().last_ns, ended_ns);
}

// The others take turns, so that a wait costs the same however many queues there are.
void Profiler::collect(const QueuePointer& queue) {
  if (queue) collect(queue, kPatienceAfterWait);
  std::unique_lock lock(process_.mutex);
  for (size_t left = std::min(listed_.size(), kOtherQueuesAfterWait); left > 0 && !listed_.empty(); --left) {
    const QueuePointer other = std::move(listed_.front());
    listed_.pop_front();
    other->listed = false;
    if (other->pending.empty()) continue;
    list(other);
    if (other == queue) continue;
    lock.unlock();
    collect(other, kPatienceAfterWait);
    lock.lock();
  }
}

// AMD's and Intel's drivers submit the queued work when they are asked for a command's status, which would
// change the application's timing. Asking for stamps submits nothing. A command that failed never gets any,
// so the status is asked only of one that is known to have ended. In order, the newest command's stamps show
// that of the others.
void Profiler::collect(const QueuePointer& queue, size_t patience) {
  for (size_t unfinished = 0; unfinished < (queue->in_order ? 2 : patience);) {
    std::unique_lock lock(process_.mutex);
    if (queue->pending.size() <= unfinished) return;
    const bool newest = queue->in_order && unfinished == 1;
    Pending command = std::move(newest ? queue->pending.back() : queue->pending.front());
    newest ? queue->pending.pop_back() : queue->pending.pop_front();
    const bool has_ended = command.id < queue->ended_before;
    lock.unlock();

    const auto is_over = [&] {
      return info<cl_int>(driver().clGetEventInfo, command.receipt.event,
                          CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
    };
    if (write_down(*queue, command)) {
      if (newest) unfinished = 0;
    } else if (has_ended && is_over()) {
      write_down(*queue, command);  // its stamps may have come since
    } else {
      lock.lock();
      queue->in_order && !newest ? queue->pending.push_front(std::move(command))
                                 : queue->pending.push_back(std::move(command));
      list(queue);
      ++unfinished;
      continue;
    }
    let_go(command.receipt);
  }
}

// False where the command has no stamps. A stamp that the driver did not take is 0.
bool Profiler::write_down(Queue& queue, const Pending& command) {
  const Receipt& receipt = command.receipt;
  const auto stamp = [](cl_event event, cl_profiling_info which) {
    return event == nullptr ? 0 : info<cl_ulong>(driver().clGetEventProfilingInfo, event, which);
  };
  const uint64_t end = stamp(receipt.event, CL_PROFILING_COMMAND_END);
  if (end == 0) return false;
  const auto earlier = [](uint64_t some, uint64_t sure) { return some == 0 ? sure : std::min(some, sure); };
  const uint64_t start = earlier(stamp(receipt.opening, CL_PROFILING_COMMAND_END),
                                 stamp(receipt.event, CL_PROFILING_COMMAND_START));
  const bool traced = command.id < process_.settings.trace_limit;
  const bool sampled = !command.before.launches.empty();
  cl_event first = receipt.opening == nullptr ? receipt.event : receipt.opening;
  const uint64_t queued = earlier(stamp(first, CL_PROFILING_COMMAND_QUEUED), start);
  const uint64_t submitted =
      earlier(traced || sampled ? stamp(first, CL_PROFILING_COMMAND_SUBMIT) : 0, start);

  const std::lock_guard lock(process_.mutex);
  if (queue.in_order) queue.ended_before = std::max(queue.ended_before, command.id);
  if (start == 0 || end < start || command.row->record == nullptr) return true;
  Tally& tally = process_.tally();
  const uint64_t offset = receipt.enqueued_ns - queued;
  if (sampled && queue.latest.place + 1 == command.place) {
    // A driver may hold a command back until a wait, and may call it submitted only once it can start.
    const bool flushed = queue.flushed_ns >= receipt.enqueued_ns;
    const uint64_t ready = flushed ? std::min(submitted, queue.flushed_ns - offset) : submitted;
    account_for(command.before, time_between(std::max(ready, queue.latest.end), start));
  }
  add_sample(tally, *command.row, end - start, command.owed);

  // One offset for a device keeps its commands in their places. A wait needs a fresh one, as clocks drift.
  if (*queue.clock_offset == 0) *queue.clock_offset = offset;
  tally.add_interval(start + *queue.clock_offset, end + *queue.clock_offset);
  if (command.place > queue.latest.place) queue.latest = {command.place, end, end + offset};
  if (!traced) return true;
  const SpanRecord span{
      command.row->number, command.id, queue.number, queue.in_order, {queued, submitted, start, end}};
  const auto* waits = reinterpret_cast<const char*>(command.waits.data());
  tally.journal().append(span, {waits, command.waits.size() * sizeof(uint64_t)});
  return true;
}

bool Profiler::holds(const Queue& queue, cl_event event) {
  const std::lock_guard lock(process_.mutex);
  return std::ranges::any_of(queue.pending, [&](const Pending& each) { return each.receipt.event == event; });
}

}  // namespace clbench::layer
