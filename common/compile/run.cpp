#include "clbench/run.hpp"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "compile/signature.hpp"

namespace clbench {
namespace {

std::string range_text(const cl::NDRange& range) {
  if (range.dimensions() == 0) return "the driver's choice";
  return fmt::to_string(fmt::join(range.get(), range.get() + range.dimensions(), "x"));
}

}  // namespace

Run& Run::on(const Queue& queue) {
  next_.queue = &queue;
  return *this;
}

Run& Run::after(std::vector<Step> steps) {
  next_.waits = std::move(steps);
  return *this;
}

Run& Run::named(std::string name) {
  next_.name = std::move(name);
  return *this;
}

Step Run::enqueue(const std::string& name, const Enqueue& enqueue) {
  if (gave_up_) throw std::runtime_error("a dry run cannot follow plain OpenCL calls");
  Command command = std::exchange(next_, {});
  if (command.name.empty()) command.name = name;
  if (command.queue == nullptr) command.queue = &main_;
  const Queue& queue = *command.queue;

  std::vector<cl::Event> waits;
  for (const Step step : command.waits) {
    const Command& earlier = commands_.at(step);
    if (earlier.queue != &queue) earlier.queue->handle.flush();  // OpenCL asks for this across queues
    waits.push_back(earlier.event);
  }
  const bool first_on_queue = std::ranges::find(queues_, &queue) == queues_.end();
  if (first_on_queue) queues_.push_back(&queue);
  const bool free_to_start = &queue != &main_ && waits.empty() && (first_on_queue || !queue.in_order);
  if (free_to_start && gate_() != nullptr) waits.push_back(gate_);

  passing_ = Passing::command;
  if (!dry_) enqueue(queue.handle, waits.empty() ? nullptr : &waits, &command.event);
  passing_ = Passing::nothing;
  commands_.push_back(std::move(command));
  return commands_.size() - 1;
}

const Queue& Run::queue_of(cl_command_queue handle) {
  if (handle == main_.handle()) return main_;
  for (const auto& known : plain_queues_) {
    if (handle == known->handle()) return *known;
  }
  const cl::CommandQueue queue(handle, true);
  const bool in_order = (queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  const std::string name = fmt::format("plain OpenCL {}", plain_queues_.size() + 1);
  return *plain_queues_.emplace_back(std::make_shared<const Queue>(Queue{queue, name, in_order}));
}

void Run::append(const Run& other) {
  commands_.insert(commands_.end(), other.commands_.begin(), other.commands_.end());
  plain_queues_.insert(plain_queues_.end(), other.plain_queues_.begin(), other.plain_queues_.end());
  for (const Queue* queue : other.queues_) {
    if (std::ranges::count(queues_, queue) == 0) queues_.push_back(queue);
  }
}

Step Run::launch_with(const Kernel& kernel, const Grid& grid, size_t count, bool all_noted,
                      const std::function<std::vector<detail::Argument>()>& bound) {
  if (kernel.code() == nullptr)
    throw std::logic_error("a Kernel was launched that Setup::kernel did not make");
  next_.code = kernel.code();
  next_.grid = grid;
  add_terms(kernel.name(), kernel.code()->hash);
  for (const cl::NDRange& range : {grid.global, grid.local, grid.offset}) {
    add_terms(range.dimensions());
    for (size_t side = 0; side < range.dimensions(); ++side) add_terms(range[side]);
  }
  // A kernel whose arguments were not all given here may have got the rest through its handle.
  next_.vouched |=
      all_noted && !kernel.code()->hash.empty() && count == kernel.handle().getInfo<CL_KERNEL_NUM_ARGS>();
  if (dry_) return enqueue(kernel.name(), {});

  const std::vector<detail::Argument> arguments = bound();
  size_t local_bytes = 0;
  for (const detail::Argument& argument : arguments) {
    if (argument.type.kind == detail::Argument::Kind::local) local_bytes += argument.size;
  }
  if (local_bytes != 0) next_.code = kernel.code_with_local(local_bytes);
  kernel.signature().bind(arguments);
  if (watcher_) {
    passing_ = Passing::library;  // its own calls are no commands of the run
    watcher_(*this, kernel, grid, arguments);
  }
  return enqueue(kernel.name(), [&](const cl::CommandQueue& queue, auto waits, auto event) {
    try {
      queue.enqueueNDRangeKernel(kernel.handle(), grid.offset, grid.global, grid.local, waits, event);
    } catch (const cl::Error& error) {
      const detail::Signature& signature = kernel.signature();
      if (error.err() == CL_INVALID_KERNEL_ARGS) signature.refuse_count(arguments.size());
      if (error.err() != CL_INVALID_WORK_GROUP_SIZE && error.err() != CL_INVALID_WORK_ITEM_SIZE) throw;
      throw std::runtime_error(fmt::format("kernel {} cannot run {} work-items in work-groups of {}: {}",
                                           kernel.name(), range_text(grid.global), range_text(grid.local),
                                           error_name(error.err())));
    }
  });
}

void Run::copy_mapped(cl_command_queue raw, const cl::Buffer& memory, void* host, size_t bytes, bool upload) {
  const cl::CommandQueue queue(raw, true);
  const cl_map_flags access = upload ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
  void* window = queue.enqueueMapBuffer(memory, CL_TRUE, access, 0, bytes);
  std::memcpy(upload ? window : host, upload ? host : window, bytes);
  queue.enqueueUnmapMemObject(memory, window);
}

// Markers would not do: AMD's and Intel's drivers stamp them without regard to the commands around them.
Step Run::library(const std::string& name, const std::function<void(cl_command_queue*)>& call) {
  const auto bracket = [&](const cl::CommandQueue& queue, const std::vector<cl::Event>* waits,
                           cl::Event* event) {
    if (bracket_() == nullptr) return queue.enqueueMarkerWithWaitList(waits, event);
    return queue.enqueueNDRangeKernel(bracket_, cl::NullRange, 1, 1, waits, event);
  };
  cl::Event opening;
  const Step step = enqueue(name, [&](const cl::CommandQueue& queue, auto waits, auto event) {
    bracket(queue, waits, &opening);
    cl_command_queue raw = queue();
    passing_ = Passing::library;
    call(&raw);
    bracket(queue, nullptr, event);
  });
  commands_.back().opening = opening;
  return step;
}

}  // namespace clbench
