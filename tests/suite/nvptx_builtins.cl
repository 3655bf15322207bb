// The built-in functions that the kernels for NVIDIA call. Clang only declares them, and ptxas needs their code.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define BUILT_IN __attribute__((overloadable, always_inline))
#define BY_AXIS(name) (axis == 0 ? __nvvm_read_ptx_sreg_##name##_x() : __nvvm_read_ptx_sreg_##name##_y())

BUILT_IN size_t get_local_id(uint axis) { return (uint)BY_AXIS(tid); }
BUILT_IN size_t get_group_id(uint axis) { return (uint)BY_AXIS(ctaid); }
BUILT_IN size_t get_num_groups(uint axis) { return (uint)BY_AXIS(nctaid); }
BUILT_IN size_t get_global_id(uint axis) { return get_group_id(axis) * (uint)BY_AXIS(ntid) + get_local_id(axis); }
BUILT_IN void barrier(cl_mem_fence_flags fences) { __syncthreads(); }
BUILT_IN int min(int a, int b) { return a < b ? a : b; }
BUILT_IN int max(int a, int b) { return a > b ? a : b; }
BUILT_IN int clamp(int x, int least, int most) { return min(max(x, least), most); }
BUILT_IN uint mul_hi(uint a, uint b) { return __nvvm_mulhi_ui(a, b); }

BUILT_IN float vload_half(size_t index, global const half* from) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(((global const ushort*)from)[index]));
  return value;
}

BUILT_IN void vstore_half(float value, size_t index, global half* to) {
  ushort bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  ((global ushort*)to)[index] = bits;
}
