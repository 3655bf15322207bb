// NVIDIA instructions that OpenCL C has no words for (compute capability 8.0 and later), as inline PTX.
// With -DEMULATE_PTX they are plain OpenCL C, slowly: that says what they do, and lets any device check a
// kernel that uses them.

#ifndef EMULATE_PTX

#define MMA_SCRATCH(items) local double* const mma_scratch = 0

// The tensor cores multiply a 16×4 matrix A by a 4×8 matrix B and add the product to a 16×8 matrix D.
// The 32 work-items of a warp hold the three between them. With g = lane / 4 and t = lane % 4:
//   a = A[g][t], A[g + 8][t]     b = B[t][g]     d = D[g][2t], D[g][2t + 1], D[g + 8][2t], D[g + 8][2t + 1]
inline void mma_16x8x4(double* d, double a0, double a1, double b, local double* scratch) {
#if DEVICE_NVIDIA_SM >= 90
  asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
               : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
               : "d"(a0), "d"(a1), "d"(b));
#else
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
               : "+d"(d[0]), "+d"(d[1])
               : "d"(a0), "d"(b));
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
               : "+d"(d[2]), "+d"(d[3])
               : "d"(a1), "d"(b));
#endif
}

// Starts to copy `count` doubles (at most 2) to local memory without passing through registers, and
// zeroes the rest of the pair. Both addresses are aligned to 16 bytes.
inline void copy_pair_async(local double* to, global const double* from, int count) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"((uint)(size_t)to), "l"(from), "r"(8 * count));
}

// The same for one double, at any alignment.
inline void copy_one_async(local double* to, global const double* from, int count) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"((uint)(size_t)to), "l"(from), "r"(8 * count));
}

// Closes a batch of this work-item's copies; waits until at most `pending` batches are unfinished.
#define COMMIT_COPIES() asm volatile("cp.async.commit_group;" ::: "memory")
#define AWAIT_COPIES(pending) asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory")

#else

#define MMA_SCRATCH(items) local double mma_scratch[3 * (items)]

__attribute__((noinline)) void mma_16x8x4(double* d, double a0, double a1, double b, local double* scratch) {
  const int lane = get_local_id(0) % 32;
  local double* warp = scratch + 3 * (get_local_id(0) - lane);
  barrier(CLK_LOCAL_MEM_FENCE);
  warp[lane] = a0;
  warp[32 + lane] = a1;
  warp[64 + lane] = b;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 4; ++i) {
    const int row = lane / 4 + 8 * (i / 2);
    const int column = 2 * (lane % 4) + i % 2;
    for (int k = 0; k < 4; ++k) d[i] += warp[4 * row + k] * warp[64 + 4 * column + k];
  }
}

void copy_one_async(local double* to, global const double* from, int count) { *to = count > 0 ? *from : 0; }

void copy_pair_async(local double* to, global const double* from, int count) {
  copy_one_async(to, from, count);
  copy_one_async(to + 1, from + 1, count - 1);
}

#define COMMIT_COPIES()
#define AWAIT_COPIES(pending)

#endif
