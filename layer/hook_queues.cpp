// Queues and events. Every queue gets profiling, and one that did not ask for it must not be able to tell.
#include <cstring>

#include "profiler.hpp"

namespace clbench::layer {
namespace {

// A driver that refuses profiling gets the application's own request.
template <class Create>
cl_command_queue create_queue(bool add_profiling, Stamping::List asked, Create create) {
  cl_command_queue queue = add_profiling ? create(true) : nullptr;
  auto changed = queue == nullptr ? std::nullopt : std::optional(std::move(asked));
  if (queue == nullptr) queue = create(false);
  if (queue != nullptr) Profiler::instance().add_queue(queue, std::move(changed));
  return queue;
}

}  // namespace
}  // namespace clbench::layer

using namespace clbench::layer;

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* errcode_ret) {
  return create_queue((properties & CL_QUEUE_PROFILING_ENABLE) == 0, {}, [&](bool profiling) {
    const cl_command_queue_properties added = profiling ? CL_QUEUE_PROFILING_ENABLE : 0;
    return driver().clCreateCommandQueue(context, device, properties | added, errcode_ret);
  });
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties,
                                                    cl_int* errcode_ret) {
  Stamping::List given;
  size_t flags = 0;  // where the value of CL_QUEUE_PROPERTIES is
  for (const cl_queue_properties* pair = properties; pair != nullptr && pair[0] != 0; pair += 2) {
    if (pair[0] == CL_QUEUE_PROPERTIES) flags = given.size() + 1;
    given.insert(given.end(), pair, pair + 2);
  }
  Stamping::List ours = given;
  if (properties != nullptr) given.push_back(0);
  if (flags == 0) {
    flags = ours.size() + 1;
    ours.resize(flags + 1);
    ours[flags - 1] = CL_QUEUE_PROPERTIES;
  }
  const bool add_profiling = (ours[flags] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) == 0;
  ours[flags] |= CL_QUEUE_PROFILING_ENABLE;
  ours.push_back(0);
  return create_queue(add_profiling, std::move(given), [&](bool profiling) {
    return driver().clCreateCommandQueueWithProperties(context, device, profiling ? ours.data() : properties,
                                                       errcode_ret);
  });
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             size_t param_value_size, void* param_value, size_t* param_value_size_ret) {
  const auto query = driver().clGetCommandQueueInfo;
  if (param_name == CL_QUEUE_REFERENCE_COUNT) Profiler::instance().collect();  // our events hold the queue
  const auto stamping = Profiler::instance().stamping_of(command_queue);
  const Stamping::List* asked = stamping ? stamping->asked() : nullptr;
  size_t size = 0;
  if (asked != nullptr && param_name == CL_QUEUE_PROPERTIES_ARRAY &&
      query(command_queue, param_name, 0, nullptr, &size) == CL_SUCCESS) {
    size = asked->size() * sizeof(cl_queue_properties);
    if (param_value != nullptr && param_value_size < size) return CL_INVALID_VALUE;
    if (param_value != nullptr && size != 0) std::memcpy(param_value, asked->data(), size);
    if (param_value_size_ret != nullptr) *param_value_size_ret = size;
    return CL_SUCCESS;
  }
  const cl_int status = query(command_queue, param_name, param_value_size, param_value, param_value_size_ret);
  if (param_name == CL_QUEUE_PROPERTIES && stamping && stamping->hidden() && status == CL_SUCCESS &&
      param_value != nullptr)
    *static_cast<cl_command_queue_properties*>(param_value) &= ~cl_bitfield{CL_QUEUE_PROFILING_ENABLE};
  return status;
}

cl_int clSetCommandQueueProperty(cl_command_queue command_queue, cl_command_queue_properties properties,
                                 cl_bool enable, cl_command_queue_properties* old_properties) {
  const auto stamping = Profiler::instance().stamping_of(command_queue);
  return stamping ? stamping->set_property(properties, enable, old_properties)
                  : driver().clSetCommandQueueProperty(command_queue, properties, enable, old_properties);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name, size_t param_value_size,
                               void* param_value, size_t* param_value_size_ret) {
  auto* const queue = info<cl_command_queue>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
  const auto stamping = Profiler::instance().stamping_of(queue);
  if (stamping && stamping->hidden()) return CL_PROFILING_INFO_NOT_AVAILABLE;
  return driver().clGetEventProfilingInfo(event, param_name, param_value_size, param_value,
                                          param_value_size_ret);
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
  const cl_int status =
      driver().clGetEventInfo(event, param_name, param_value_size, param_value, param_value_size_ret);
  if (status != CL_SUCCESS || param_value == nullptr) return status;
  if (param_name == CL_EVENT_REFERENCE_COUNT && Profiler::instance().holds(event))
    --*static_cast<cl_uint*>(param_value);
  // Polling is one more way to wait.
  if (param_name == CL_EVENT_COMMAND_EXECUTION_STATUS && *static_cast<cl_int*>(param_value) <= CL_COMPLETE)
    Profiler::instance().collect();
  return status;
}

cl_int clFinish(cl_command_queue command_queue) { return Profiler::instance().finish_queue(command_queue); }

cl_int clWaitForEvents(cl_uint num_events, const cl_event* event_list) {
  const cl_int status = driver().clWaitForEvents(num_events, event_list);
  Profiler::instance().collect();
  return status;
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue) {
  Profiler::instance().collect();
  return driver().clReleaseCommandQueue(command_queue);
}

cl_int clReleaseContext(cl_context context) {
  Profiler::instance().collect();
  return driver().clReleaseContext(context);
}
