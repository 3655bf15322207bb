// The commands of the core API.
#include "capture.hpp"
#include "observe.hpp"

namespace clbench::layer {
namespace {

// For the functions that return a pointer, with the status in one more argument. `area` takes that pointer.
template <class Describe, class Area, class Function, class... Middle>
void* enqueue_map(const Request& request, cl_map_flags flags, cl_int* status_out, Describe describe,
                  Area area, Function function, Middle... middle) {
  void* pointer = nullptr;
  const auto read = [&] { return area((flags & CL_MAP_READ) == 0 ? nullptr : pointer); };
  const auto call = [&](cl_event* event) {
    cl_int result = CL_SUCCESS;
    pointer = function(request.queue, middle..., request.wait_count, request.waits, event, &result);
    return result;
  };
  const cl_int status = observe(request, Profiler::instance().queue(request.queue), describe, read, call);
  if (status_out != nullptr) *status_out = status;
  return pointer;
}

// The region is in bytes, or else in the pixels of `image`.
std::array<size_t, 3> size_of(const size_t* region, cl_mem image) {
  const size_t each =
      image == nullptr ? 1 : info<size_t>(driver().clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
  return {each * region[0], region[1], region[2]};
}

auto block(std::string_view name, const size_t* region, cl_mem image, bool moves = true) {
  return [=] {
    const auto size = size_of(region, image);
    return Command{name, {.bytes = size[0] * size[1] * size[2]}, nullptr, moves};
  };
}

// The images of a one-dimensional array are its rows, and yet lie a slice apart.
HostArea image_area(const void* start, cl_mem image, const size_t* region, size_t row, size_t slice) {
  const auto type = info<cl_mem_object_type>(driver().clGetMemObjectInfo, image, CL_MEM_TYPE);
  return {start, size_of(region, image), type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice != 0 ? slice : row,
          slice};
}

auto launch(cl_kernel kernel, cl_uint dimensions, const size_t* global_size, const size_t* local_size) {
  return [=] {
    Command command{"other-kernels", {}, kernel};
    const cl_uint kept = std::min(dimensions, 3U);
    if (global_size != nullptr) std::copy_n(global_size, kept, command.shape.global_size.begin());
    if (local_size != nullptr) std::copy_n(local_size, kept, command.shape.local_size.begin());
    return command;
  };
}

cl_int enqueue_range(const Request& request, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                     const size_t* global_size, const size_t* local_size) {
  cl_event* const event = request.event;
  const auto describe = launch(kernel, dimensions, global_size, local_size);
  const auto call = [&](cl_event* place) {
    return driver().clEnqueueNDRangeKernel(request.queue, kernel, dimensions, offset, global_size, local_size,
                                           request.wait_count, request.waits, place);
  };
  Profiler& profiler = Profiler::instance();
  QueuePointer own = profiler.queue(request.queue);
  const bool valid = own&& kernel != nullptr && dimensions <= 3;
  Tally::Row* untimed = valid ? profiler.untimed_row(*own, describe(), event != nullptr) : nullptr;
  if (untimed == nullptr) return observe(request, std::move(own), describe, NoRead(), call);
  const cl_int status = noted(request.function, call(event));
  if (status == CL_SUCCESS)
    profiler.add_untimed(*own, *untimed, request.wait_count > 0, event == nullptr ? nullptr : *event);
  return status;
}

}  // namespace
}  // namespace clbench::layer

using namespace clbench::layer;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): OpenCL's own names fill a line
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global_size, const size_t* local_size,
                              WAITS) {
  const Request request{REQUEST};
  const auto run = [&] {
    return enqueue_range(request, kernel, dimensions, offset, global_size, local_size);
  };
  if (!is_capturing()) return run();
  return capture({queue, kernel, dimensions, offset, global_size, local_size, wait_count, waits}, run);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, WAITS) {
  const size_t one = 1;
  const Request request{REQUEST};
  const auto run = [&] {
    return enqueue(request, launch(kernel, 1, &one, &one), driver().clEnqueueTask, kernel);
  };
  return is_capturing() ? capture({queue, kernel, 1, nullptr, &one, &one, wait_count, waits}, run) : run();
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, void (*function)(void*), void* arguments, size_t size,
                             cl_uint count, const cl_mem* objects, const void** places, WAITS) {
  return enqueue({REQUEST}, chore("native-kernel"), driver().clEnqueueNativeKernel, function, arguments, size,
                 count, objects, places);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void* host, WAITS) {
  const auto read = [&] { return HostArea{host, {size, 1, 1}}; };
  return download({REQUEST, blocking}, transfer("read-buffer", size), read, driver().clEnqueueReadBuffer,
                  buffer, blocking, offset, size, host);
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
  return enqueue({REQUEST}, chore("fill-buffer", size), driver().clEnqueueFillBuffer, buffer, pattern,
                 pattern_size, offset, size);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t* origin,
                               const size_t* host_origin, const size_t* region, size_t row, size_t slice,
                               size_t host_row, size_t host_slice, void* host, WAITS) {
  const auto read = [&] {
    return HostArea{host, size_of(region, nullptr), host_row, host_slice, size_of(host_origin, nullptr)};
  };
  return download({REQUEST, blocking}, block("read-rect", region, nullptr), read,
                  driver().clEnqueueReadBufferRect, buffer, blocking, origin, host_origin, region, row, slice,
                  host_row, host_slice, host);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t* origin,
                                const size_t* host_origin, const size_t* region, size_t row, size_t slice,
                                size_t host_row, size_t host_slice, const void* host, WAITS) {
  return enqueue({REQUEST, blocking}, block("write-rect", region, nullptr), driver().clEnqueueWriteBufferRect,
                 buffer, blocking, origin, host_origin, region, row, slice, host_row, host_slice, host);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* from_origin,
                               const size_t* to_origin, const size_t* region, size_t from_row,
                               size_t from_slice, size_t to_row, size_t to_slice, WAITS) {
  return enqueue({REQUEST}, block("copy-rect", region, nullptr), driver().clEnqueueCopyBufferRect, from, to,
                 from_origin, to_origin, region, from_row, from_slice, to_row, to_slice);
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t* origin,
                          const size_t* region, size_t row, size_t slice, void* host, WAITS) {
  const auto read = [&] { return image_area(host, image, region, row, slice); };
  return download({REQUEST, blocking}, block("read-image", region, image), read, driver().clEnqueueReadImage,
                  image, blocking, origin, region, row, slice, host);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t* origin,
                           const size_t* region, size_t row, size_t slice, const void* host, WAITS) {
  return enqueue({REQUEST, blocking}, block("write-image", region, image), driver().clEnqueueWriteImage,
                 image, blocking, origin, region, row, slice, host);
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* from_origin,
                          const size_t* to_origin, const size_t* region, WAITS) {
  return enqueue({REQUEST}, block("copy-image", region, from), driver().clEnqueueCopyImage, from, to,
                 from_origin, to_origin, region);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void* colour, const size_t* origin,
                          const size_t* region, WAITS) {
  return enqueue({REQUEST}, block("fill-image", region, image, false), driver().clEnqueueFillImage, image,
                 colour, origin, region);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t* origin,
                                  const size_t* region, size_t offset, WAITS) {
  return enqueue({REQUEST}, block("image-to-buffer", region, image), driver().clEnqueueCopyImageToBuffer,
                 image, buffer, origin, region, offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                  const size_t* origin, const size_t* region, WAITS) {
  return enqueue({REQUEST}, block("buffer-to-image", region, image), driver().clEnqueueCopyBufferToImage,
                 buffer, image, offset, origin, region);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                         size_t offset, size_t size, WAITS, cl_int* status) {
  const auto area = [&](const void* start) { return HostArea{start, {size, 1, 1}}; };
  return enqueue_map({REQUEST, blocking}, flags, status, transfer("map-buffer", size), area,
                     driver().clEnqueueMapBuffer, buffer, blocking, flags, offset, size);
}

void* clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t* origin, const size_t* region, size_t* row, size_t* slice, WAITS,
                        cl_int* status) {
  const auto area = [&](const void* start) {
    return image_area(start, image, region, *row, slice == nullptr ? 0 : *slice);
  };
  return enqueue_map({REQUEST, blocking}, flags, status, block("map-image", region, image), area,
                     driver().clEnqueueMapImage, image, blocking, flags, origin, region, row, slice);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem object, void* host, WAITS) {
  return enqueue({REQUEST}, chore("unmap-memory"), driver().clEnqueueUnmapMemObject, object, host);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                  cl_mem_migration_flags flags, WAITS) {
  return enqueue({REQUEST}, chore("migrate-memory"), driver().clEnqueueMigrateMemObjects, count, objects,
                 flags);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void* to, const void* from, size_t size,
                          WAITS) {
  const auto read = [&] { return copied_to(to, size); };
  return download({REQUEST, blocking}, transfer("copy-svm", size), read, driver().clEnqueueSVMMemcpy,
                  blocking, to, from, size);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void* to, const void* pattern, size_t pattern_size,
                           size_t size, WAITS) {
  return enqueue({REQUEST}, chore("fill-svm", size), driver().clEnqueueSVMMemFill, to, pattern, pattern_size,
                 size);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void* pointer,
                       size_t size, WAITS) {
  const auto read = [&] { return HostArea{(flags & CL_MAP_READ) == 0 ? nullptr : pointer, {size, 1, 1}}; };
  return download({REQUEST, blocking}, transfer("map-svm", size), read, driver().clEnqueueSVMMap, blocking,
                  flags, pointer, size);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void* pointer, WAITS) {
  return enqueue({REQUEST}, chore("unmap-svm"), driver().clEnqueueSVMUnmap, pointer);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void** pointers,
                              const size_t* sizes, cl_mem_migration_flags flags, WAITS) {
  return enqueue({REQUEST}, chore("migrate-svm"), driver().clEnqueueSVMMigrateMem, count, pointers, sizes,
                 flags);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
