// Multiply-adds of half. That type counts only to 2048, so of every sixteen, fifteen add 1 and the last takes
// 14 away. The arrays hold float. The host defines WIDTH (VECTOR's), and what peak/chains.cl needs.

#define TERM(repeat) TO_CHAIN((VECTOR)(repeat == 15 ? -14 * term : term))

#if DEVICE_NVIDIA_SM  // its driver has no cl_khr_fp16, but its chips work on two halves in one register

typedef uint Chain;

static inline uint pack(float2 v) {
  uint x;
  asm("{ .reg .b16 a, b; cvt.rn.f16.f32 a, %1; cvt.rn.f16.f32 b, %2; mov.b32 %0, {a, b}; }"
      : "=r"(x) : "f"(v.x), "f"(v.y));
  return x;
}

static inline float2 unpack(uint x) {
  float low, high;
  asm("{ .reg .b16 a, b; mov.b32 {a, b}, %2; cvt.f32.f16 %0, a; cvt.f32.f16 %1, b; }"
      : "=f"(low), "=f"(high) : "r"(x));
  return (float2)(low, high);
}

static inline uint fma_pair(uint a, uint b, uint c) {
  asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
  return a;
}

#define TO_CHAIN pack
#define FROM_CHAIN unpack
#define STEP(x, next, repeat) fma_pair(x, pack((VECTOR)factor), TERM(repeat))

#else

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define WIDE_NOW(name, width) name##width
#define WIDE(name, width) WIDE_NOW(name, width)  // expands the width first

typedef WIDE(half, WIDTH) Chain;
#define TO_CHAIN WIDE(convert_half, WIDTH)
#define FROM_CHAIN WIDE(convert_float, WIDTH)
#define STEP(x, next, repeat) ((x) * (half)factor + TERM(repeat))

#endif

#include "peak/chains.cl"
