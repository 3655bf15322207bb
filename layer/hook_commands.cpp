// Commands. Each that is timed gets an event, whether or not the application wants one.
#include <algorithm>

#include "profiler.hpp"

namespace clbench::layer {
namespace {

// The arguments that all commands share.
struct Request {
  cl_command_queue queue;
  cl_uint wait_count;
  const cl_event* waits;
  cl_event* event;
  cl_bool blocking = CL_FALSE;
};

// `describe` runs only once the driver has accepted the arguments.
template <class Describe, class Call>
cl_int observe(const Request& request, Describe describe, Call call) {
  cl_event own = nullptr;
  cl_event* event = request.event == nullptr ? &own : request.event;
  // The new event may overwrite an element of its own wait list.
  std::span waits(request.waits, request.waits == nullptr ? 0 : request.wait_count);
  std::vector<cl_event> saved;
  if (std::ranges::any_of(waits, [&](const cl_event& wait) { return &wait == event; })) {
    saved.assign(waits.begin(), waits.end());
    waits = saved;
  }
  const cl_int status = [&] {
    const Stamping::Needed stamps(Profiler::instance().stamping_of(request.queue));
    return call(event);
  }();
  if (status != CL_SUCCESS || *event == nullptr) return status;
  if (event != &own) driver().clRetainEvent(*event);
  Profiler::instance().add_command(request.queue, describe(), waits, *event);
  if (request.blocking != CL_FALSE) Profiler::instance().collect();
  return status;
}

// For the functions that take the queue first, and the wait list and the event last.
template <class Describe, class Function, class... Middle>
cl_int enqueue(const Request& request, Describe describe, Function function, Middle... middle) {
  return observe(request, describe, [&](cl_event* event) {
    return function(request.queue, middle..., request.wait_count, request.waits, event);
  });
}

// And for those that return a pointer, with the status in one more argument.
template <class Describe, class Function, class... Middle>
void* enqueue_map(const Request& request, cl_int* status_out, Describe describe, Function function,
                  Middle... middle) {
  void* pointer = nullptr;
  const cl_int status = observe(request, describe, [&](cl_event* event) {
    cl_int result = CL_SUCCESS;
    pointer = function(request.queue, middle..., request.wait_count, request.waits, event, &result);
    return result;
  });
  if (status_out != nullptr) *status_out = status;
  return pointer;
}

// A kernel's name cannot hold a hyphen, and each of these does.
auto transfer(std::string_view name, size_t bytes = 0) {
  return [=] { return Command{name, {.bytes = bytes}}; };
}

// The region is in bytes, or else in the pixels of `image`.
auto transfer(std::string_view name, const size_t* region, cl_mem image) {
  return [=] {
    const size_t each =
        image == nullptr ? 1 : info<size_t>(driver().clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
    return transfer(name, each * region[0] * region[1] * region[2])();
  };
}

auto launch(cl_kernel kernel, cl_uint dimensions, const size_t* global_size, const size_t* local_size) {
  return [=] {
    Command command{"", {}, kernel};
    const cl_uint kept = std::min(dimensions, 3U);
    if (global_size != nullptr) std::copy_n(global_size, kept, command.shape.global_size.begin());
    if (local_size != nullptr) std::copy_n(local_size, kept, command.shape.local_size.begin());
    return command;
  };
}

}  // namespace
}  // namespace clbench::layer

using namespace clbench::layer;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): OpenCL's own names fill a line
#define WAITS cl_uint wait_count, const cl_event *waits, cl_event *event
#define REQUEST queue, wait_count, waits, event

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global_size, const size_t* local_size,
                              WAITS) {
  const auto describe = launch(kernel, dimensions, global_size, local_size);
  const auto function = driver().clEnqueueNDRangeKernel;
  const bool valid = kernel != nullptr && dimensions <= 3;
  Tally::Row* untimed =
      valid ? Profiler::instance().may_pass_over(queue, describe(), event != nullptr) : nullptr;
  if (untimed == nullptr)
    return enqueue({REQUEST}, describe, function, kernel, dimensions, offset, global_size, local_size);
  const cl_int status =
      function(queue, kernel, dimensions, offset, global_size, local_size, wait_count, waits, event);
  if (status == CL_SUCCESS) Profiler::instance().count_untimed(*untimed);
  return status;
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, WAITS) {
  const size_t one = 1;
  return enqueue({REQUEST}, launch(kernel, 1, &one, &one), driver().clEnqueueTask, kernel);
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, void (*function)(void*), void* arguments, size_t size,
                             cl_uint count, const cl_mem* objects, const void** places, WAITS) {
  return enqueue({REQUEST}, transfer("native-kernel"), driver().clEnqueueNativeKernel, function, arguments,
                 size, count, objects, places);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void* host, WAITS) {
  return enqueue({REQUEST, blocking}, transfer("read-buffer", size), driver().clEnqueueReadBuffer, buffer,
                 blocking, offset, size, host);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void* host, WAITS) {
  return enqueue({REQUEST, blocking}, transfer("write-buffer", size), driver().clEnqueueWriteBuffer, buffer,
                 blocking, offset, size, host);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, WAITS) {
  return enqueue({REQUEST}, transfer("copy-buffer", size), driver().clEnqueueCopyBuffer, from, to,
                 from_offset, to_offset, size);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t pattern_size,
                           size_t offset, size_t size, WAITS) {
  return enqueue({REQUEST}, transfer("fill-buffer", size), driver().clEnqueueFillBuffer, buffer, pattern,
                 pattern_size, offset, size);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t* origin,
                               const size_t* host_origin, const size_t* region, size_t row, size_t slice,
                               size_t host_row, size_t host_slice, void* host, WAITS) {
  return enqueue({REQUEST, blocking}, transfer("read-rect", region, nullptr),
                 driver().clEnqueueReadBufferRect, buffer, blocking, origin, host_origin, region, row, slice,
                 host_row, host_slice, host);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t* origin,
                                const size_t* host_origin, const size_t* region, size_t row, size_t slice,
                                size_t host_row, size_t host_slice, const void* host, WAITS) {
  return enqueue({REQUEST, blocking}, transfer("write-rect", region, nullptr),
                 driver().clEnqueueWriteBufferRect, buffer, blocking, origin, host_origin, region, row, slice,
                 host_row, host_slice, host);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* from_origin,
                               const size_t* to_origin, const size_t* region, size_t from_row,
                               size_t from_slice, size_t to_row, size_t to_slice, WAITS) {
  return enqueue({REQUEST}, transfer("copy-rect", region, nullptr), driver().clEnqueueCopyBufferRect, from,
                 to, from_origin, to_origin, region, from_row, from_slice, to_row, to_slice);
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t* origin,
                          const size_t* region, size_t row, size_t slice, void* host, WAITS) {
  return enqueue({REQUEST, blocking}, transfer("read-image", region, image), driver().clEnqueueReadImage,
                 image, blocking, origin, region, row, slice, host);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t* origin,
                           const size_t* region, size_t row, size_t slice, const void* host, WAITS) {
  return enqueue({REQUEST, blocking}, transfer("write-image", region, image), driver().clEnqueueWriteImage,
                 image, blocking, origin, region, row, slice, host);
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* from_origin,
                          const size_t* to_origin, const size_t* region, WAITS) {
  return enqueue({REQUEST}, transfer("copy-image", region, from), driver().clEnqueueCopyImage, from, to,
                 from_origin, to_origin, region);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void* colour, const size_t* origin,
                          const size_t* region, WAITS) {
  return enqueue({REQUEST}, transfer("fill-image", region, image), driver().clEnqueueFillImage, image, colour,
                 origin, region);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t* origin,
                                  const size_t* region, size_t offset, WAITS) {
  return enqueue({REQUEST}, transfer("image-to-buffer", region, image), driver().clEnqueueCopyImageToBuffer,
                 image, buffer, origin, region, offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                  const size_t* origin, const size_t* region, WAITS) {
  return enqueue({REQUEST}, transfer("buffer-to-image", region, image), driver().clEnqueueCopyBufferToImage,
                 buffer, image, offset, origin, region);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                         size_t offset, size_t size, WAITS, cl_int* status) {
  return enqueue_map({REQUEST, blocking}, status, transfer("map-buffer", size), driver().clEnqueueMapBuffer,
                     buffer, blocking, flags, offset, size);
}

void* clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t* origin, const size_t* region, size_t* row, size_t* slice, WAITS,
                        cl_int* status) {
  return enqueue_map({REQUEST, blocking}, status, transfer("map-image", region, image),
                     driver().clEnqueueMapImage, image, blocking, flags, origin, region, row, slice);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem object, void* host, WAITS) {
  return enqueue({REQUEST}, transfer("unmap-memory"), driver().clEnqueueUnmapMemObject, object, host);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                  cl_mem_migration_flags flags, WAITS) {
  return enqueue({REQUEST}, transfer("migrate-memory"), driver().clEnqueueMigrateMemObjects, count, objects,
                 flags);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void* to, const void* from, size_t size,
                          WAITS) {
  return enqueue({REQUEST, blocking}, transfer("copy-svm", size), driver().clEnqueueSVMMemcpy, blocking, to,
                 from, size);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void* to, const void* pattern, size_t pattern_size,
                           size_t size, WAITS) {
  return enqueue({REQUEST}, transfer("fill-svm", size), driver().clEnqueueSVMMemFill, to, pattern,
                 pattern_size, size);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void* pointer,
                       size_t size, WAITS) {
  return enqueue({REQUEST, blocking}, transfer("map-svm", size), driver().clEnqueueSVMMap, blocking, flags,
                 pointer, size);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void* pointer, WAITS) {
  return enqueue({REQUEST}, transfer("unmap-svm"), driver().clEnqueueSVMUnmap, pointer);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void** pointers,
                              const size_t* sizes, cl_mem_migration_flags flags, WAITS) {
  return enqueue({REQUEST}, transfer("migrate-svm"), driver().clEnqueueSVMMigrateMem, count, pointers, sizes,
                 flags);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
