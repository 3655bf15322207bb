// What the hooks of the core API share with those of extensions.
#pragma once

#include "driver.hpp"

namespace clbench::layer {

using CreateQueue = cl_command_queue (*)(cl_context, cl_device_id, const cl_queue_properties*, cl_int*);

/// Adds profiling to the properties.
cl_command_queue create_queue_with(CreateQueue create, cl_context context, cl_device_id device,
                                   const cl_queue_properties* properties, cl_int* status);

/// Takes note of a new memory object, which may be null, and returns it.
cl_mem object_made(cl_mem object);

/// The same for shared virtual memory.
void* region_made(std::string_view function, void* start, size_t bytes);
void region_freed(const void* start);

}  // namespace clbench::layer
