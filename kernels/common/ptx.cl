// NVIDIA instructions that OpenCL C has no words for (compute capability 8.0 and later), as inline PTX.
// With -DEMULATE_PTX they are the plain OpenCL C of ptx_emulated.cl, so that any device can check a kernel
// that uses them.

#ifndef MMA_K  // tunable: 4 8 16
#define MMA_K 16  // the depth of one product
#endif

#if MMA_K != 4 && MMA_K != 8 && MMA_K != 16
#error "MMA_K must be 4, 8 or 16: the tensor cores have no other depth"
#endif

#ifndef EMULATE_PTX

// A kernel declares with these what it hands to `mma`, and to any function that starts a copy. Only the emulation
// has a use for either.
typedef void Copies;
#define DECLARE_SCRATCH(name, items) local double* const name = 0
#define DECLARE_COPIES(name, most_doubles) Copies* const name = 0

// The tensor cores multiply a 16×MMA_K matrix A by an MMA_K×8 matrix B and add the product to a 16×8 matrix
// D. The 32 work-items of a warp hold the three between them. With g = lane / 4 and t = lane % 4:
//   a[i] = A[g + 8 (i % 2)][t + 4 (i / 2)]     b[i] = B[t + 4 i][g]     d[i] = D[g + 8 (i / 2)][2 t + i % 2]
static inline void mma(double* d, const double* a, const double* b, local double* scratch) {
#if DEVICE_NVIDIA_SM >= 90 && MMA_K == 16
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64 "
               "{%0,%1,%2,%3}, {%4,%5,%6,%7,%8,%9,%10,%11}, {%12,%13,%14,%15}, {%0,%1,%2,%3};"
               : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
               : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(a[4]), "d"(a[5]), "d"(a[6]), "d"(a[7]),
                 "d"(b[0]), "d"(b[1]), "d"(b[2]), "d"(b[3]));
#elif DEVICE_NVIDIA_SM >= 90 && MMA_K == 8
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
               "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
               : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
               : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
#elif DEVICE_NVIDIA_SM >= 90 && MMA_K == 4
  asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
               : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
               : "d"(a[0]), "d"(a[1]), "d"(b[0]));
#else  // before Hopper there is only an 8×8×4 instruction
#pragma unroll
  for (int i = 0; i < MMA_K / 2; ++i) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                 : "+d"(d[i % 2 * 2]), "+d"(d[i % 2 * 2 + 1])
                 : "d"(a[i]), "d"(b[i / 2]));
  }
#endif
}

// A copy that may be told to write zeros. The form with a predicate needs PTX 7.5, which every driver for Hopper
// has and an A100's may lack. The older form takes the number of bytes to read.
#if DEVICE_NVIDIA_SM >= 90
#define COPY_ASYNC(cache, bytes, to, from, inside)                                          \
  asm volatile("{ .reg .pred blank; setp.eq.s32 blank, %2, 0; "                             \
               "cp.async." #cache ".shared.global [%0], [%1], " #bytes ", blank; }"         \
               :: "r"((uint)(size_t)(to)), "l"(from), "r"(inside))
#else
#define COPY_ASYNC(cache, bytes, to, from, inside)                              \
  asm volatile("cp.async." #cache ".shared.global [%0], [%1], " #bytes ", %2;"  \
               :: "r"((uint)(size_t)(to)), "l"(from), "r"((inside) ? bytes : 0))
#endif

// Starts to copy two doubles to local memory without passing through registers. Both addresses are aligned to
// 16 bytes. Unless `inside`, it reads nothing and writes zeros.
static inline void copy_pair_async(local double* to, global const double* from, int inside) {
  COPY_ASYNC(cg, 16, to, from, inside);
}

// The same for one double, at any alignment.
static inline void copy_one_async(local double* to, global const double* from, int inside) {
  COPY_ASYNC(ca, 8, to, from, inside);
}

// Starts to bring 128 bytes into the second-level cache.
static inline void prefetch_line(global const double* at) {
  asm volatile("prefetch.global.L2 [%0];" :: "l"(at));
}

// Two work-groups of one launch can hand data on through a counter. One that observes a published value also
// sees all that the publisher wrote before, and all that the publisher's group wrote before a barrier.
static inline void publish(global int* counter, int value) {
  asm volatile("st.release.gpu.global.s32 [%0], %1;" :: "l"(counter), "r"(value) : "memory");
}

static inline int observe(global int* counter) {
  int value;
  asm volatile("ld.acquire.gpu.global.s32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
  return value;
}

// Closes a batch of this work-item's copies; waits until at most `pending` batches are unfinished.
#define COMMIT_COPIES() asm volatile("cp.async.commit_group;" ::: "memory")
#define AWAIT_COPIES(pending) asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory")

#else
#include "common/ptx_emulated.cl"
#endif
