// NVIDIA's matrix instruction for one warp (compute capability 8.0 and later). With HALVES it multiplies halves
// and sums in floats; otherwise it multiplies signed bytes and sums in ints.
#include "common/inline.cl"

#if HALVES
#define MMA_SYNC "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
#define MMA_SUM "+f"
typedef float MmaSum;
#else
#define MMA_SYNC "mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32"
#define MMA_SUM "+r"
typedef int MmaSum;
#endif

// Adds to a 16×8 matrix D the product of 16 rows of A and 8 columns of B, each 32 bytes long. With g = lane / 4
// and t = lane % 4, a lane holds bytes 4t to 4t + 3 of each half of its rows and of its column:
//   a = (row g, row g + 8, and the same for the second half)     b = (column g, and its second half)
//   d[i] = D[g + 8 (i / 2)][2 t + i % 2]
INLINE void mma_sync(MmaSum d[4], uint4 a, uint2 b) {
  asm volatile(MMA_SYNC " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
               : MMA_SUM(d[0]), MMA_SUM(d[1]), MMA_SUM(d[2]), MMA_SUM(d[3])
               : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}
