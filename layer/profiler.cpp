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
constexpr int kPatienceOfPoll = 4;
constexpr int kPatienceAfterWait = 64;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Shape shape_of(const Command& command, const Program& program) {
  Shape shape = command.shape;
  shape.code = program.code;
  shape.options = program.options_hash;
  return shape;
}

}  // namespace

Profiler& Profiler::instance() {
  static auto* const profiler = new Profiler;
  return *profiler;
}

Profiler::Profiler()
    : folder_(variable("CLBENCH_PROFILE_FOLDER")),
      trace_limit_(std::strtoull(variable("CLBENCH_PROFILE_TRACE").c_str(), nullptr, 10)),
      sampling_(variable("CLBENCH_PROFILE_SAMPLE")) {
  pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                 [] { instance().start_afresh(); });
  // The driver has started by now, so this runs before its own handlers.
  if (!loader_calls_finish) std::atexit([] { instance().finish(); });
}

void Profiler::finish() {
  // A signal handler may call exit() on the thread that holds the lock.
  if (!mutex_.try_lock_for(std::chrono::seconds(1))) return;
  for (const auto& queue : busy_) queue->ended_before = UINT64_MAX;  // no timing is left to disturb
  mutex_.unlock();
  collect();
}

cl_int Profiler::finish_queue(cl_command_queue handle) {
  const auto own = queue(handle);
  std::unique_lock lock(mutex_);
  const uint64_t enqueued = commands_;
  lock.unlock();
  const cl_int status = driver().clFinish(handle);
  lock.lock();
  if (own) own->ended_before = std::max(own->ended_before, enqueued);
  lock.unlock();
  collect();
  return status;
}

// In the child of a fork, the journal and the commands under way are the parent's.
void Profiler::start_afresh() {
  for (const auto& queue : busy_) {
    queue->pending.clear();
    queue->busy = false;
  }
  for (const auto& [handle, queue] : queues_) queue->ended_before = 0;
  busy_.clear();
  traced_.clear();
  tally_ = nullptr;
  commands_ = 0;
  mutex_.unlock();
}

void Profiler::add_queue(cl_command_queue handle, std::optional<Stamping::List> asked) {
  const auto query = driver().clGetCommandQueueInfo;
  auto queue = std::make_shared<Queue>();
  queue->device = info<cl_device_id>(query, handle, CL_QUEUE_DEVICE);
  queue->device_text = describe_device(queue->device);
  const auto properties = info<cl_command_queue_properties>(query, handle, CL_QUEUE_PROPERTIES);
  queue->in_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  queue->profiled = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  const auto type = info<cl_device_type>(driver().clGetDeviceInfo, queue->device, CL_DEVICE_TYPE);
  queue->samples = sampling_ == "always" || (sampling_ != "never" && (type & CL_DEVICE_TYPE_CPU) == 0);
  queue->stamping = std::make_shared<Stamping>(handle, std::move(asked));
  const std::lock_guard lock(mutex_);
  queue->number = ++queue_count_;
  queues_[handle] = std::move(queue);
}

std::shared_ptr<Profiler::Queue> Profiler::queue(cl_command_queue handle) {
  const std::lock_guard lock(mutex_);
  const auto found = queues_.find(handle);
  return found == queues_.end() ? nullptr : found->second;
}

std::shared_ptr<Stamping> Profiler::stamping_of(cl_command_queue handle) {
  const auto found = queue(handle);
  return found ? found->stamping : nullptr;
}

void Profiler::set_program(cl_program handle, Program program) {
  const std::lock_guard lock(mutex_);
  programs_[handle] = std::move(program);
}

Program Profiler::program(cl_program handle) {
  const std::lock_guard lock(mutex_);
  return built(handle);
}

const Program& Profiler::built(cl_program handle) const {
  static const auto* const unknown = new Program;
  const auto found = programs_.find(handle);
  return found == programs_.end() ? *unknown : found->second;
}

Profiler::Named Profiler::name_of(const Command& command) {
  if (command.kernel == nullptr) return {std::string(command.name)};
  return {text_info(driver().clGetKernelInfo, command.kernel, CL_KERNEL_FUNCTION_NAME),
          info<cl_program>(driver().clGetKernelInfo, command.kernel, CL_KERNEL_PROGRAM)};
}

Tally::Row* Profiler::may_pass_over(cl_command_queue handle, const Command& command, bool with_event) {
  const auto own = queue(handle);
  // An event that is stamped anyway costs as much whether or not we read it.
  if (!own || !own->samples || (with_event && !own->stamping->can_pause())) return nullptr;
  const auto [name, program] = name_of(command);
  std::unique_lock lock(mutex_);
  if (tally_ == nullptr || commands_ < trace_limit_) return nullptr;
  Tally::Row* row = tally_->may_pass_over(name, shape_of(command, built(program)), own->device_text);
  lock.unlock();
  if (row != nullptr && with_event) own->stamping->pause();
  return row;
}

void Profiler::count_untimed(Tally::Row& row) {
  const std::lock_guard lock(mutex_);
  tally_->pass_over(row);
}

void Profiler::add_command(cl_command_queue handle, const Command& command, std::span<const cl_event> waits,
                           cl_event event) {
  auto own = queue(handle);
  if (!own) {  // an extension's function made it
    add_queue(handle, std::nullopt);
    own = queue(handle);
  }
  const auto [name, handle_of_program] = name_of(command);

  std::unique_lock lock(mutex_);
  if (tally_ == nullptr) tally_ = new Tally(folder_);
  const Program& program = built(handle_of_program);
  Tally::Row& row = tally_->count(name, shape_of(command, program), program.options, own->device_text);
  RowRecord* record = row.record;
  Pending pending{event, &row, commands_++, {}, 1 + (record == nullptr ? 0 : std::exchange(record->owed, 0))};
  const bool is_new_kernel = command.kernel != nullptr && record != nullptr && record->launches == 1;
  const bool poll = ++own->commands % kCommandsBetweenPolls == 0;
  lock.unlock();

  if (is_new_kernel) {
    const auto query = driver().clGetKernelWorkGroupInfo;
    record->local_bytes = info<cl_ulong>(query, command.kernel, own->device, CL_KERNEL_LOCAL_MEM_SIZE);
    record->private_bytes = info<cl_ulong>(query, command.kernel, own->device, CL_KERNEL_PRIVATE_MEM_SIZE);
  }
  if (pending.id < trace_limit_) trace(pending, waits);
  if (!own->profiled) {
    driver().clReleaseEvent(event);
    return;
  }
  expect(own, std::move(pending), false);
  if (poll) collect(own, kPatienceOfPoll);
}

// A marker or a user event may have the address of a command that is gone, but never its type.
void Profiler::trace(Pending& command, std::span<const cl_event> waits) {
  const auto type_of = [](cl_event event) {
    return info<cl_command_type>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
  };
  for (cl_event wait : waits) {
    const cl_command_type type = type_of(wait);
    const std::lock_guard lock(mutex_);
    const auto found = traced_.find(wait);
    if (found != traced_.end() && found->second.type == type) command.waits.push_back(found->second.id);
  }
  const cl_command_type type = type_of(command.event);
  const std::lock_guard lock(mutex_);
  traced_[command.event] = {command.id, type};
}

void Profiler::expect(const std::shared_ptr<Queue>& queue, Pending command, bool first) {
  const std::lock_guard lock(mutex_);
  if (first) {
    queue->pending.push_front(std::move(command));
  } else {
    queue->pending.push_back(std::move(command));
  }
  if (!std::exchange(queue->busy, true)) busy_.push_back(queue);
}

void Profiler::collect() {
  std::unique_lock lock(mutex_);
  const std::vector<std::shared_ptr<Queue>> queues = busy_;
  lock.unlock();
  for (const auto& queue : queues) collect(queue, kPatienceAfterWait);
}

// AMD's and Intel's drivers submit the queued work when they are asked for a command's status, which would
// change the application's timing. Asking for stamps submits nothing. A command that failed never gets any,
// so the status is asked only of one that is known to have ended. In order, the newest command's stamps show
// that of the others.
void Profiler::collect(const std::shared_ptr<Queue>& queue, int patience) {
  for (size_t unfinished = 0; std::cmp_less(unfinished, queue->in_order ? 2 : patience);) {
    std::unique_lock lock(mutex_);
    if (queue->pending.empty() && std::exchange(queue->busy, false)) std::erase(busy_, queue);
    if (queue->pending.size() <= unfinished) return;
    const bool newest = queue->in_order && unfinished == 1;
    Pending command = std::move(newest ? queue->pending.back() : queue->pending.front());
    newest ? queue->pending.pop_back() : queue->pending.pop_front();
    const bool has_ended = command.id < queue->ended_before;
    lock.unlock();

    const auto is_over = [&] {
      return info<cl_int>(driver().clGetEventInfo, command.event, CL_EVENT_COMMAND_EXECUTION_STATUS) <=
             CL_COMPLETE;
    };
    if (write_down(*queue, command)) {
      if (newest) unfinished = 0;
    } else if (has_ended && is_over()) {
      write_down(*queue, command);  // its stamps may have come since
    } else {
      expect(queue, std::move(command), queue->in_order && !newest);
      ++unfinished;
      continue;
    }
    driver().clReleaseEvent(command.event);
  }
}

// False where the command has no stamps.
bool Profiler::write_down(Queue& queue, const Pending& command) {
  const auto stamp = [&](cl_profiling_info which) {
    return info<cl_ulong>(driver().clGetEventProfilingInfo, command.event, which);
  };
  const uint64_t end = stamp(CL_PROFILING_COMMAND_END);
  if (end == 0) return false;
  const uint64_t start = stamp(CL_PROFILING_COMMAND_START);
  const bool traced = command.id < trace_limit_;
  const uint64_t queued = traced ? stamp(CL_PROFILING_COMMAND_QUEUED) : 0;
  const uint64_t submitted = traced ? stamp(CL_PROFILING_COMMAND_SUBMIT) : 0;

  const std::lock_guard lock(mutex_);
  if (queue.in_order) queue.ended_before = std::max(queue.ended_before, command.id);
  // A stamp that the driver did not take is 0.
  if (start == 0 || end < start || command.row->record == nullptr) return true;
  tally_->add_time(*command.row, end - start, command.stands_for);
  if (!traced) return true;
  const SpanRecord span{
      command.row->number, command.id, queue.number, queue.in_order, {queued, submitted, start, end}};
  const auto* waits = reinterpret_cast<const char*>(command.waits.data());
  tally_->journal().append(span, {waits, command.waits.size() * sizeof(uint64_t)});
  return true;
}

bool Profiler::holds(cl_event event) {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(busy_, [&](const auto& queue) {
    return std::ranges::find(queue->pending, event, &Pending::event) != queue->pending.end();
  });
}

}  // namespace clbench::layer
