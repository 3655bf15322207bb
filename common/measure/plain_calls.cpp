// The program's own definitions of OpenCL's enqueue functions come before the loader's, for its libraries
// too. Each forwards to the loader's, and notes the command where a run is being enqueued.
#include <dlfcn.h>

#include <atomic>
#include <mutex>
#include <optional>

#include "measure/stopwatch.hpp"

namespace clbench {
namespace {

std::atomic<Run*> watched = nullptr;
std::mutex noting;
std::optional<Run> plain_run;
thread_local bool is_noting = false;

// Whether the run will not otherwise know of a command. A call of Run::enqueue's function that has no event
// is one more besides that which the run times.
bool is_plain(const cl_event* event) {
  const Run* run = watched;
  if (run == nullptr || is_noting) return false;
  return run->passing() == Run::Passing::nothing ||
         (run->passing() == Run::Passing::command && event == nullptr);
}

// No exception may pass through the caller, which may be C.
template <class Note>
cl_int note_plain(cl_command_queue queue, Note note) {
  const std::lock_guard lock(noting);
  cl_int status = CL_SUCCESS;
  is_noting = true;
  watched.load()->give_up_if_dry();
  try {
    note(plain_run->on(plain_run->queue_of(queue)));
  } catch (const cl::Error& error) {
    status = error.err();
  }
  is_noting = false;
  return status;
}

void require_success(cl_int status) {
  if (status != CL_SUCCESS) throw cl::Error(status);
}

template <class First, class... Rest>
std::string command_name(const char* function, First first, Rest... /*rest*/) {
  if constexpr (std::is_same_v<First, cl_kernel>) {
    return cl::Kernel(first, true).getInfo<CL_KERNEL_FUNCTION_NAME>();
  }
  return function;
}

template <class Function, class... Middle>
cl_int watch(Function* next, const char* function, cl_command_queue queue, cl_uint wait_count,
             const cl_event* waits, cl_event* event, Middle... middle) {
  if (!is_plain(event)) return next(queue, middle..., wait_count, waits, event);
  return note_plain(queue, [&](Run& run) {
    run.enqueue(command_name(function, middle...), [&](const cl::CommandQueue&, auto gate, cl::Event* own) {
      // This fails for a queue of another context, which the host's clock then times.
      if (gate != nullptr) clEnqueueBarrierWithWaitList(queue, 1, &gate->front()(), nullptr);
      require_success(next(queue, middle..., wait_count, waits, &(*own)()));
      if (event != nullptr) clRetainEvent(*event = (*own)());
    });
  });
}

// NVIDIA stamps a map and an unmap by clocks that disagree, so these are timed as library calls.
cl_int watch_mapping(const char* function, cl_command_queue queue, const cl_event* event,
                     const std::function<cl_int()>& call) {
  if (!is_plain(event)) return call();
  return note_plain(queue, [&](Run& run) { run.library(function, [&](auto) { require_success(call()); }); });
}

template <class Function, class... Arguments>
void* watch_map(Function* next, const char* function, cl_command_queue queue, cl_event* event,
                cl_int* status_out, Arguments... arguments) {
  void* window = nullptr;
  const cl_int status = watch_mapping(function, queue, event, [&] {
    cl_int result = CL_SUCCESS;
    window = next(queue, arguments..., event, &result);
    return result;
  });
  if (status_out != nullptr) *status_out = status;
  return window;
}

}  // namespace

void enqueue_all(Run& run, const std::function<void(Run&)>& enqueue) {
  plain_run.emplace(run);
  watched = &run;
  const auto stop = [](const Run*) {
    watched = nullptr;
    const std::lock_guard lock(noting);
    plain_run.reset();
  };
  const std::unique_ptr<const Run, decltype(stop)> stopping(&run, stop);
  enqueue(run);
  const std::lock_guard lock(noting);
  run.append(*plain_run);
}

}  // namespace clbench

// They are weak, so that a loader that is linked statically keeps its own.
#define CLBENCH_NEXT(function) \
  static auto* const next = reinterpret_cast<decltype(function)*>(dlsym(RTLD_NEXT, #function))
#define CLBENCH_LIST(...) __VA_ARGS__
#define CLBENCH_WATCH(function, parameters, ...)                                                     \
  [[gnu::weak]] cl_int function(cl_command_queue queue, CLBENCH_LIST parameters, cl_uint wait_count, \
                                const cl_event* waits, cl_event* event) {                            \
    CLBENCH_NEXT(function);                                                                          \
    return clbench::watch(next, #function, queue, wait_count, waits, event, __VA_ARGS__);            \
  }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

using Box = const size_t*;
CLBENCH_WATCH(clEnqueueNDRangeKernel,
              (cl_kernel kernel, cl_uint sides, const size_t* offset, const size_t* global,
               const size_t* local),
              kernel, sides, offset, global, local)
CLBENCH_WATCH(clEnqueueTask, (cl_kernel kernel), kernel)
CLBENCH_WATCH(clEnqueueReadBuffer, (cl_mem from, cl_bool blocks, size_t offset, size_t size, void* to), from,
              blocks, offset, size, to)
CLBENCH_WATCH(clEnqueueWriteBuffer, (cl_mem to, cl_bool blocks, size_t offset, size_t size, const void* from),
              to, blocks, offset, size, from)
CLBENCH_WATCH(clEnqueueCopyBuffer, (cl_mem from, cl_mem to, size_t first, size_t place, size_t size), from,
              to, first, place, size)
CLBENCH_WATCH(clEnqueueFillBuffer,
              (cl_mem to, const void* pattern, size_t period, size_t offset, size_t size), to, pattern,
              period, offset, size)
CLBENCH_WATCH(clEnqueueReadBufferRect,
              (cl_mem from, cl_bool blocks, Box first, Box place, Box size, size_t from_row,
               size_t from_slice, size_t to_row, size_t to_slice, void* to),
              from, blocks, first, place, size, from_row, from_slice, to_row, to_slice, to)
CLBENCH_WATCH(clEnqueueWriteBufferRect,
              (cl_mem to, cl_bool blocks, Box place, Box first, Box size, size_t to_row, size_t to_slice,
               size_t from_row, size_t from_slice, const void* from),
              to, blocks, place, first, size, to_row, to_slice, from_row, from_slice, from)
CLBENCH_WATCH(clEnqueueCopyBufferRect,
              (cl_mem from, cl_mem to, Box first, Box place, Box size, size_t from_row, size_t from_slice,
               size_t to_row, size_t to_slice),
              from, to, first, place, size, from_row, from_slice, to_row, to_slice)
CLBENCH_WATCH(clEnqueueReadImage,
              (cl_mem from, cl_bool blocks, Box first, Box size, size_t row, size_t slice, void* to), from,
              blocks, first, size, row, slice, to)
CLBENCH_WATCH(clEnqueueWriteImage,
              (cl_mem to, cl_bool blocks, Box place, Box size, size_t row, size_t slice, const void* from),
              to, blocks, place, size, row, slice, from)
CLBENCH_WATCH(clEnqueueCopyImage, (cl_mem from, cl_mem to, Box first, Box place, Box size), from, to, first,
              place, size)
CLBENCH_WATCH(clEnqueueFillImage, (cl_mem to, const void* colour, Box place, Box size), to, colour, place,
              size)
CLBENCH_WATCH(clEnqueueCopyImageToBuffer, (cl_mem from, cl_mem to, Box first, Box size, size_t place), from,
              to, first, size, place)
CLBENCH_WATCH(clEnqueueCopyBufferToImage, (cl_mem from, cl_mem to, size_t first, Box place, Box size), from,
              to, first, place, size)
CLBENCH_WATCH(clEnqueueSVMMemcpy, (cl_bool blocks, void* to, const void* from, size_t size), blocks, to, from,
              size)
CLBENCH_WATCH(clEnqueueSVMMemFill, (void* to, const void* pattern, size_t period, size_t size), to, pattern,
              period, size)

[[gnu::weak]] void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks,
                                       cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                                       const cl_event* waits, cl_event* event, cl_int* status) {
  CLBENCH_NEXT(clEnqueueMapBuffer);
  return clbench::watch_map(next, __func__, queue, event, status, memory, blocks, flags, offset, size,
                            wait_count, waits);
}

[[gnu::weak]] void* clEnqueueMapImage(cl_command_queue queue, cl_mem memory, cl_bool blocks,
                                      cl_map_flags flags, Box first, Box size, size_t* row, size_t* slice,
                                      cl_uint wait_count, const cl_event* waits, cl_event* event,
                                      cl_int* status) {
  CLBENCH_NEXT(clEnqueueMapImage);
  return clbench::watch_map(next, __func__, queue, event, status, memory, blocks, flags, first, size, row,
                            slice, wait_count, waits);
}

[[gnu::weak]] cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void* window,
                                             cl_uint wait_count, const cl_event* waits, cl_event* event) {
  CLBENCH_NEXT(clEnqueueUnmapMemObject);
  return clbench::watch_mapping(__func__, queue, event,
                                [&] { return next(queue, memory, window, wait_count, waits, event); });
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
