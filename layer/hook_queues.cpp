// Queues and events. Every queue gets profiling, and one that did not ask for it must not be able to tell.
#include <cstring>
#include <utility>

#include "hooks.hpp"
#include "profiler.hpp"
#include "reads.hpp"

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

struct Callback {
  void (*function)(cl_event, cl_int, void*);
  void* data;
};

// A callback is one more way to wait, and the application may end as soon as it has run.
void call_back(cl_event event, cl_int status, void* data) {
  const std::unique_ptr<Callback> callback(static_cast<Callback*>(data));
  Profiler::instance().collect(Profiler::instance().queue_of(event));
  const bool nested = std::exchange(in_callback, true);
  callback->function(event, status, callback->data);
  in_callback = nested;
}

}  // namespace

cl_command_queue create_queue_with(CreateQueue create, cl_context context, cl_device_id device,
                                   const cl_queue_properties* properties, cl_int* status) {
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
    return create(context, device, profiling ? ours.data() : properties, status);
  });
}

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
  return create_queue_with(driver().clCreateCommandQueueWithProperties, context, device, properties,
                           errcode_ret);
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             size_t param_value_size, void* param_value, size_t* param_value_size_ret) {
  const auto query = driver().clGetCommandQueueInfo;
  const QueuePointer queue = Profiler::instance().queue(command_queue);
  if (param_name == CL_QUEUE_REFERENCE_COUNT) Profiler::instance().collect(queue);  // our events hold it
  const Stamping::List* asked = queue ? queue->stamping->asked() : nullptr;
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
  if (param_name == CL_QUEUE_PROPERTIES && queue && queue->stamping->hidden() && status == CL_SUCCESS &&
      param_value != nullptr)
    *static_cast<cl_command_queue_properties*>(param_value) &= ~cl_bitfield{CL_QUEUE_PROFILING_ENABLE};
  return status;
}

cl_int clSetCommandQueueProperty(cl_command_queue command_queue, cl_command_queue_properties properties,
                                 cl_bool enable, cl_command_queue_properties* old_properties) {
  const QueuePointer queue = Profiler::instance().queue(command_queue);
  return queue ? queue->stamping->set_property(properties, enable, old_properties)
               : driver().clSetCommandQueueProperty(command_queue, properties, enable, old_properties);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name, size_t param_value_size,
                               void* param_value, size_t* param_value_size_ret) {
  const QueuePointer queue = Profiler::instance().queue_of(event);
  if (queue && queue->stamping->hidden()) return CL_PROFILING_INFO_NOT_AVAILABLE;
  return driver().clGetEventProfilingInfo(event, param_name, param_value_size, param_value,
                                          param_value_size_ret);
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
  const cl_int status =
      driver().clGetEventInfo(event, param_name, param_value_size, param_value, param_value_size_ret);
  if (status != CL_SUCCESS || param_value == nullptr) return status;
  Profiler& profiler = Profiler::instance();
  if (param_name == CL_EVENT_REFERENCE_COUNT) {
    const QueuePointer queue = profiler.queue_of(event);
    if (queue && profiler.holds(*queue, event)) --*static_cast<cl_uint*>(param_value);
  }
  // Polling is one more way to wait.
  if (param_name == CL_EVENT_COMMAND_EXECUTION_STATUS && *static_cast<cl_int*>(param_value) <= CL_COMPLETE)
    profiler.collect(profiler.queue_of(event));
  return status;
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          void (*pfn_notify)(cl_event, cl_int, void*), void* user_data) {
  auto* const callback = new Callback{pfn_notify, user_data};
  const cl_int status = driver().clSetEventCallback(event, command_exec_callback_type,
                                                    pfn_notify == nullptr ? nullptr : call_back, callback);
  if (status != CL_SUCCESS) delete callback;
  return status;
}

cl_event clCreateUserEvent(cl_context context, cl_int* errcode_ret) {
  cl_event event = driver().clCreateUserEvent(context, errcode_ret);
  Process::instance().has_user_events = true;
  if (event != nullptr) ++Process::instance().open_user_events;
  return event;
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status) {
  const cl_int status = driver().clSetUserEventStatus(event, execution_status);
  if (status == CL_SUCCESS) --Process::instance().open_user_events;
  return status;
}

cl_int clFinish(cl_command_queue command_queue) {
  Profiler& profiler = Profiler::instance();
  const auto wait = profiler.begin_wait(profiler.queue(command_queue), nullptr);
  const cl_int status = noted(__func__, driver().clFinish(command_queue));
  profiler.end_wait(wait);
  return status;
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event* event_list) {
  Profiler& profiler = Profiler::instance();
  cl_event last = num_events == 0 || event_list == nullptr ? nullptr : event_list[num_events - 1];
  auto wait = profiler.begin_wait(last == nullptr ? nullptr : profiler.queue_of(last), last);
  wait.stretch.may_wait |= num_events > 1;
  const cl_int status = noted(__func__, driver().clWaitForEvents(num_events, event_list));
  profiler.end_wait(wait);
  return status;
}

cl_int clRetainCommandQueue(cl_command_queue command_queue) {
  if (const QueuePointer queue = Profiler::instance().queue(command_queue))
    Profiler::instance().retain(*queue);
  return driver().clRetainCommandQueue(command_queue);
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue) {
  if (const QueuePointer queue = Profiler::instance().queue(command_queue))
    Profiler::instance().release(queue);
  return driver().clReleaseCommandQueue(command_queue);
}
