// The multiply-adds move to the fp64 tensor cores, where one instruction does a small matrix product for a
// whole warp. To keep them fed, slabs of A and B stream into a ring of buffers in local memory by
// asynchronous copies, several slabs ahead of the one in use. That loop is in ring.cl.

#include "dgemm/tensor_sizes.cl"
#ifndef TILE_Y  // tunable: 32 64 128
#define TILE_Y USUAL_TILE_Y
#endif
#ifndef TILE_X  // tunable: 32 64 128
#define TILE_X USUAL_TILE_X
#endif
#ifndef WARP_Y  // tunable: 16 32 64
#define WARP_Y USUAL_WARP_Y  // one warp computes WARP_Y × WARP_X elements of the tile
#endif
#ifndef WARP_X  // tunable: 16 32 64
#define WARP_X USUAL_WARP_X
#endif
#ifndef DEPTH  // tunable: 16 32
#define DEPTH USUAL_DEPTH  // of a slab, along k
#endif
#ifndef STAGES  // tunable: 2 3 4 5
#define STAGES USUAL_STAGES  // buffers in the ring
#endif
#ifndef MMA_K  // tunable: 4 8 16
#define MMA_K USUAL_MMA_K  // one instruction's length along k; a slab takes an even number of them
#endif
#include "dgemm/ring.cl"
#include "dgemm/odd_rows.cl"

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void dgemm(GEMM_PARAMETERS SPLIT_PARAMETERS) {
  local ASlab a_slabs[STAGES] __attribute__((aligned(128)));
  local BSlab b_slabs[STAGES] __attribute__((aligned(128)));
  DECLARE_SCRATCH(mma_scratch, ITEMS);
  DECLARE_COPIES(copies, RING_COPIES);
  if (IS_NOT_NEEDED) return;
  const Assignment own = assignment_of(WAVES, m, n, k);
  const int top = own.top, left = own.left;
  const Operands operands = {&A(top, own.first), &B(own.first, left), lda, ldb, m - top, n - left, own.depth};
  start_ring(operands, a_slabs, b_slabs, copies);

  // C will be needed at the end, when there is no other work to hide the wait for it.
  for (int line = get_local_id(0); beta != 0 && line < TILE_Y * TILE_X / 16; line += ITEMS) {
    const int i = top + line / (TILE_X / 16), j = left + line % (TILE_X / 16) * 16;
    if (i < m && j < n) prefetch_line(&C(i, j));
  }

  Sums d;
  FOR_EACH_PRODUCT(i, j) d[i][j][0] = d[i][j][1] = d[i][j][2] = d[i][j][3] = 0;
  run_ring(d, operands, a_slabs, b_slabs, copies, mma_scratch);

  double2 sums[BLOCK_ROWS][BLOCK_PAIRS];
  UNROLLED for (int i = 0; i < BLOCK_ROWS; ++i) UNROLLED for (int j = 0; j < BLOCK_PAIRS; ++j) {
    sums[i][j] = (double2)(d[i / 2][j][i % 2 * 2], d[i / 2][j][i % 2 * 2 + 1]);
  }
  const Target to = target_of(WAVES, (Target){alpha, beta, &C(top, left), ldc, m - top, n - left});
#if SHOULD_STAGE(STAGES)
  write_staged(b_slabs, to, sums, WARP_TOP + LANE_G, WARP_LEFT + 2 * LANE_T, 8, 8);
#else
  write_to(to, sums, WARP_TOP + LANE_G, WARP_LEFT + 2 * LANE_T, 8, 8);
#endif
}
