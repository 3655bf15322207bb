// Dot products of four signed bytes, added to a 32-bit sum: the step of a quantised neural network. Each chain
// adds the product of the next one's bytes with those of `factor`.
// The host defines INSTRUCTION, WIDTH (VECTOR's), and what peak/chains.cl needs.

#define PLAIN 0
#define DP4A 1       // NVIDIA's
#define SDOT4 2      // AMD's, up to RDNA 2
#define SUDOT4 3     // AMD's, from RDNA 3 on
#define EXTENSION 4  // cl_khr_integer_dot_product

typedef VECTOR Chain;
#define TO_CHAIN(v) (v)
#define FROM_CHAIN(x) (x)

#if INSTRUCTION == DP4A

static inline uint add_dot(uint sum, uint a, uint b) {
  asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}

#elif INSTRUCTION == SDOT4

static inline uint add_dot(uint sum, uint a, uint b) { return __builtin_amdgcn_sdot4(a, b, sum, false); }

#elif INSTRUCTION == SUDOT4

static inline uint add_dot(uint sum, uint a, uint b) { return __builtin_amdgcn_sudot4(true, a, true, b, sum, false); }

#elif INSTRUCTION == EXTENSION

static inline uint add_dot(uint sum, uint a, uint b) { return sum + (uint)dot_4x8packed_ss_int(a, b); }

#else

#if WIDTH == 1
#define AS(type, value) as_##type(value)
#else
#define AS_WIDE_NOW(type, width, value) as_##type##width(value)
#define AS_WIDE(type, width, value) AS_WIDE_NOW(type, width, value)  // expands the width first
#define AS(type, value) AS_WIDE(type, WIDTH, value)
#endif
#define BYTE(value, i) AS(uint, AS(int, (value) << (24 - 8 * i)) >> 24)
#define PRODUCT(i) BYTE(a, i) * BYTE((VECTOR)b, i)

static inline VECTOR add_dot(VECTOR sum, VECTOR a, uint b) {
  return sum + PRODUCT(0) + PRODUCT(1) + PRODUCT(2) + PRODUCT(3);
}

#endif

#define STEP(x, next, repeat) add_dot(x, next, factor)

#include "peak/chains.cl"
