// The functions of extensions, which an application gets by asking for their addresses. Their signatures are
// spelled out here, since the system's headers may be older than its drivers.
#include <array>
#include <utility>

#include "arguments.hpp"
#include "hooks.hpp"
#include "observe.hpp"

namespace clbench::layer {
namespace {

// What a stand-in passes its calls on to.
template <class Result, class... Arguments>
struct Target {
  Result (*function)(Arguments...) = nullptr;
  std::string name;
};

// Each platform has an address of its own for a function, and a stand-in has nothing but its own address to
// tell them apart by. So there are several stand-ins for each hook, and each takes one target.
template <auto Hook, size_t Count = 8>
struct StandIns;

template <class Result, class... Arguments, Result (*Hook)(const Target<Result, Arguments...>&, Arguments...),
          size_t Count>
struct StandIns<Hook, Count> {
  using Own = Target<Result, Arguments...>;
  static inline std::array<const Own*, Count> targets{};

  template <size_t Place>
  static Result stand_in(Arguments... arguments) {
    return Hook(*targets[Place], arguments...);
  }

  // Needs the lock. Null where all are taken.
  static void* take(std::string_view name, void* address) {
    constexpr auto stand_ins = []<size_t... Places>(std::index_sequence<Places...>) {
      return std::array{&stand_in<Places>...};
    }
    (std::make_index_sequence<Count>());
    const auto function = reinterpret_cast<Result (*)(Arguments...)>(address);
    for (size_t place = 0; place < Count; ++place) {
      if (targets[place] == nullptr) targets[place] = new Own{function, std::string(name)};
      if (targets[place]->function == function) return reinterpret_cast<void*>(stand_ins[place]);
    }
    return nullptr;
  }
};

#define WAIT_TYPES cl_uint, const cl_event*, cl_event*
#define TARGET_REQUEST target.name, queue, wait_count, waits, event

cl_command_queue make_queue(
    const Target<cl_command_queue, cl_context, cl_device_id, const cl_queue_properties*, cl_int*>& target,
    cl_context context, cl_device_id device, const cl_queue_properties* properties, cl_int* status) {
  return create_queue_with(target.function, context, device, properties, status);
}

// Both NVIDIA's and Intel's take two words more or less like flags, then the size and the host's data.
cl_mem make_buffer(const Target<cl_mem, cl_context, cl_bitfield, cl_bitfield, size_t, void*, cl_int*>& target,
                   cl_context context, cl_bitfield first, cl_bitfield second, size_t size, void* host,
                   cl_int* status_out) {
  return object_made(noted(target.name, status_out, [&](cl_int* status) {
    return target.function(context, first, second, size, host, status);
  }));
}

// An entry stays until its address is used again. It needs the lock.
std::unordered_map<void*, cl_command_queue>& queues_of_buffers() {
  static auto* const queues = new std::unordered_map<void*, cl_command_queue>;
  return *queues;
}

void* make_command_buffer(const Target<void*, cl_uint, const cl_command_queue*, const void*, cl_int*>& target,
                          cl_uint count, const cl_command_queue* queues, const void* properties,
                          cl_int* status_out) {
  void* buffer = noted(target.name, status_out,
                       [&](cl_int* status) { return target.function(count, queues, properties, status); });
  const Locked lock;
  if (buffer != nullptr) queues_of_buffers()[buffer] = queues[0];
  return buffer;
}

// PoCL's event for a command buffer is that of a marker after it.
cl_int replay(const Target<cl_int, cl_uint, cl_command_queue*, void*, WAIT_TYPES>& target, cl_uint count,
              cl_command_queue* queues, void* buffer, WAITS) {
  cl_command_queue queue = [&] {
    const Locked lock;
    return count > 0 && queues != nullptr ? queues[0] : queues_of_buffers()[buffer];
  }();
  return observe(
      {TARGET_REQUEST, CL_FALSE, true}, Profiler::instance().queue(queue), chore("command-buffer"), NoRead(),
      [&](cl_event* place) { return target.function(count, queues, buffer, wait_count, waits, place); });
}

void* allocate_usm(
    const Target<void*, cl_context, cl_device_id, const void*, size_t, cl_uint, cl_int*>& target,
    cl_context context, cl_device_id device, const void* properties, size_t size, cl_uint alignment,
    cl_int* status) {
  return region_made(target.name, target.function(context, device, properties, size, alignment, status),
                     size);
}

cl_int free_usm(const Target<cl_int, cl_context, void*>& target, cl_context context, void* start) {
  region_freed(start);
  return target.function(context, start);
}

cl_int copy_usm(
    const Target<cl_int, cl_command_queue, cl_bool, void*, const void*, size_t, WAIT_TYPES>& target,
    cl_command_queue queue, cl_bool blocking, void* to, const void* from, size_t size, WAITS) {
  const auto read = [&] { return copied_to(to, size); };
  return download({TARGET_REQUEST, blocking}, transfer("copy-usm", size), read, target.function, blocking, to,
                  from, size);
}

cl_int fill_usm(
    const Target<cl_int, cl_command_queue, void*, const void*, size_t, size_t, WAIT_TYPES>& target,
    cl_command_queue queue, void* to, const void* pattern, size_t pattern_size, size_t size, WAITS) {
  return enqueue({TARGET_REQUEST}, chore("fill-usm", size), target.function, to, pattern, pattern_size, size);
}

cl_int set_pointer(const Target<cl_int, cl_kernel, cl_uint, const void*>& target, cl_kernel kernel,
                   cl_uint index, const void* pointer) {
  return pointer_set(kernel, index, pointer, target.function(kernel, index, pointer));
}

// The arguments of every OpenCL function are integers or pointers, which are passed alike, and a callee
// ignores any that it does not expect. So this can stand in for a function whose signature is unknown.
template <class... Words>
cl_int unmeasured(const Target<cl_int, Words...>& target, Words... words) {
  const cl_int status = target.function(words...);
  Locked()->tally().count_call(target.name, status);
  return status;
}

using Word = uintptr_t;
constexpr auto kUnmeasured =
    unmeasured<Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word>;

bool may_give_work(std::string_view name) {
  const auto has = [&](std::string_view word) { return name.find(word) != std::string_view::npos; };
  const bool is_extension = name.size() > 2 && name.end()[-1] < 'a' && name.end()[-2] < 'a';  // …KHR, …INTEL
  return name.starts_with("clEnqueue") && is_extension &&
         std::ranges::none_of(std::array{"Acquire", "Release", "Semaphore", "Advise"}, has);
}

void* stand_in_for(const char* function, void* address) {
  if (address == nullptr) return nullptr;
  using Take = void* (*)(std::string_view, void*);
  static constexpr std::pair<std::string_view, Take> kKnown[] = {
      {"clCreateCommandQueueWithPropertiesKHR", StandIns<make_queue>::take},
      {"clCreateBufferNV", StandIns<make_buffer>::take},
      {"clCreateBufferWithPropertiesINTEL", StandIns<make_buffer>::take},
      {"clCreateCommandBufferKHR", StandIns<make_command_buffer>::take},
      {"clEnqueueCommandBufferKHR", StandIns<replay>::take},
      {"clDeviceMemAllocINTEL", StandIns<allocate_usm>::take},
      {"clSharedMemAllocINTEL", StandIns<allocate_usm>::take},
      {"clMemFreeINTEL", StandIns<free_usm>::take},
      {"clMemBlockingFreeINTEL", StandIns<free_usm>::take},
      {"clEnqueueMemcpyINTEL", StandIns<copy_usm>::take},
      {"clEnqueueMemFillINTEL", StandIns<fill_usm>::take},
      {"clSetKernelArgMemPointerINTEL", StandIns<set_pointer>::take},
      {"clSetKernelArgDevicePointerEXT", StandIns<set_pointer>::take},
  };
  const std::string_view name = function;
  const auto* known = std::ranges::find(kKnown, name, &std::pair<std::string_view, Take>::first);
  if (known == std::end(kKnown) && !may_give_work(name)) return address;
  const Locked process;
  const Take take = known == std::end(kKnown) ? StandIns<kUnmeasured, 32>::take : known->second;
  if (void* ours = take(name, address)) return ours;
  process->tally().count_call(name, CL_SUCCESS);
  return address;
}

}  // namespace
}  // namespace clbench::layer

using namespace clbench::layer;

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* func_name) {
  return stand_in_for(func_name, driver().clGetExtensionFunctionAddressForPlatform(platform, func_name));
}

void* clGetExtensionFunctionAddress(const char* func_name) {
  return stand_in_for(func_name, driver().clGetExtensionFunctionAddress(func_name));
}
