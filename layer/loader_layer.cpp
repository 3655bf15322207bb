// The first way in: the loader reads OPENCL_LAYERS, and sends every call through our table.
#include <algorithm>
#include <cstring>

#include "profiler.hpp"

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (param_value != nullptr && param_value_size < sizeof version) return CL_INVALID_VALUE;
  if (param_value != nullptr) std::memcpy(param_value, &version, sizeof version);
  if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret) {
  // The loader fills in the entries that are null.
  static const cl_icd_dispatch hooks = [] {
    cl_icd_dispatch table{};
#define CLBENCH_OFFER(name) table.name = name;
    CLBENCH_HOOKS(CLBENCH_OFFER)
    return table;
  }();
  clbench::layer::set_driver(*target_dispatch, num_entries);
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof hooks / sizeof(void*));
  *layer_dispatch_ret = &hooks;
  return CL_SUCCESS;
}

// Khronos's loader from 2026 on starts a layer only with this, and ends it with the next in place of
// atexit().
extern "C" cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                                            cl_uint* num_entries_ret,
                                            const cl_icd_dispatch** layer_dispatch_ret,
                                            const cl_properties* /*properties*/) {
  clbench::layer::Profiler::loader_calls_finish = true;
  return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

extern "C" cl_int clDeinitLayer() {
  clbench::layer::Profiler::instance().finish();
  return CL_SUCCESS;
}
