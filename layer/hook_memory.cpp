// Memory: how much the application holds, and what it uploads by creating an object from its own data.
#include <algorithm>

#include "hooks.hpp"
#include "observe.hpp"

namespace clbench::layer {
namespace {

template <class Change>
void change_memory(Change change, uint64_t moved_bytes = 0) {
  const Locked process;
  change(process->memory);
  ProcessRecord& figures = process->figures();
  figures.held_bytes = process->memory.held_bytes();
  figures.peak_bytes = std::max(figures.peak_bytes, figures.held_bytes);
  figures.moved_bytes += moved_bytes;
}

// For the functions that take the place for their status last.
template <class Function, class... Arguments>
cl_mem create(std::string_view name, cl_int* status_out, Function function, Arguments... arguments) {
  return object_made(noted(name, status_out, [&](cl_int* status) { return function(arguments..., status); }));
}

}  // namespace

cl_mem object_made(cl_mem object) {
  if (object == nullptr) return nullptr;
  const auto query = driver().clGetMemObjectInfo;
  const auto bytes = info<size_t>(query, object, CL_MEM_SIZE);
  auto* const parent = info<cl_mem>(query, object, CL_MEM_ASSOCIATED_MEMOBJECT);
  const bool copies = (info<cl_mem_flags>(query, object, CL_MEM_FLAGS) & CL_MEM_COPY_HOST_PTR) != 0;
  change_memory([&](Memory& memory) { memory.add_object(object, bytes, parent); },
                copies && parent == nullptr ? bytes : 0);
  return object;
}

void* region_made(std::string_view function, void* start, size_t bytes) {
  if (start == nullptr) {
    noted(function, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  } else {
    change_memory([&](Memory& memory) { memory.add_region(start, bytes); });
  }
  return start;
}

void region_freed(const void* start) {
  change_memory([&](Memory& memory) { memory.free_region(start); });
}

}  // namespace clbench::layer

using namespace clbench::layer;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): OpenCL's own names fill a line
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  return create(__func__, status, driver().clCreateBuffer, context, flags, size, host);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  return create(__func__, status, driver().clCreateBufferWithProperties, context, properties, flags, size,
                host);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void* region,
                         cl_int* status) {
  return create(__func__, status, driver().clCreateSubBuffer, buffer, flags, type, region);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* shape, void* host, cl_int* status) {
  return create(__func__, status, driver().clCreateImage, context, flags, format, shape, host);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                   cl_mem_flags flags, const cl_image_format* format,
                                   const cl_image_desc* shape, void* host, cl_int* status) {
  return create(__func__, status, driver().clCreateImageWithProperties, context, properties, flags, format,
                shape, host);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t row, void* host, cl_int* status) {
  return create(__func__, status, driver().clCreateImage2D, context, flags, format, width, height, row, host);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t depth, size_t row, size_t slice, void* host, cl_int* status) {
  return create(__func__, status, driver().clCreateImage3D, context, flags, format, width, height, depth, row,
                slice, host);
}

cl_int clRetainMemObject(cl_mem object) {
  Locked()->memory.retain(object);
  return driver().clRetainMemObject(object);
}

// Ours comes first, since another thread may get the same handle as soon as the driver has let go.
cl_int clReleaseMemObject(cl_mem object) {
  change_memory([&](Memory& memory) { memory.release(object); });
  return driver().clReleaseMemObject(object);
}

void* clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return region_made(__func__, driver().clSVMAlloc(context, flags, size, alignment), size);
}

void clSVMFree(cl_context context, void* start) {
  region_freed(start);
  driver().clSVMFree(context, start);
}

// Where the application gives a function of its own, that frees the memory.
cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void** starts,
                        void (*function)(cl_command_queue, cl_uint, void**, void*), void* data, WAITS) {
  if (function == nullptr && starts != nullptr) std::for_each_n(starts, count, region_freed);
  return enqueue({REQUEST}, chore("free-svm"), driver().clEnqueueSVMFree, count, starts, function, data);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
