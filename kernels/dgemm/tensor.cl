// The multiply-adds move to the fp64 tensor cores, where one instruction does a small matrix product for a
// whole warp. To keep them fed, slabs of A and B stream into a ring of buffers in local memory by
// asynchronous copies, several slabs ahead of the one in use. That loop is in ring.cl.

// NVIDIA states 48 KiB of local memory whatever a card will take, so only a refusal tells. The first choice
// needs up to 128 KiB, the second 32 and the third 16.
#define TILE_CHOICE FIRST_CHOICE
#define AREA BY_CHOICE(SHARE, SHARE < 4096 ? SHARE : 4096, 1024)  // of a tile
#define LONG_SIDE (AREA >= 8192 ? 128 : AREA >= 2048 ? 64 : 32)
#define SHORT_SIDE (AREA >= 16384 ? 128 : AREA >= 4096 ? 64 : 32)
#ifndef TILE_Y  // tunable: 32 64 128
#define TILE_Y (WIDE ? SHORT_SIDE : LONG_SIDE)
#endif
#ifndef TILE_X  // tunable: 32 64 128
#define TILE_X (WIDE ? LONG_SIDE : SHORT_SIDE)
#endif
// One warp computes WARP_Y × WARP_X elements of the tile.
#ifndef WARP_Y  // tunable: 16 32 64
#define WARP_Y (AREA >= 16384 && ALIGNED ? 64 : AREA >= 4096 ? 32 : 16)
#endif
#ifndef WARP_X  // tunable: 16 32 64
#define WARP_X (AREA >= 16384 && !ALIGNED ? 64 : AREA >= 2048 ? 32 : 16)
#endif
#ifndef DEPTH  // tunable: 16 32
#define DEPTH 16  // of a slab, along k
#endif
#ifndef STAGES  // tunable: 2 3 4 5
#define STAGES BY_CHOICE(4, 2, 2)  // buffers in the ring
#endif
#ifndef MMA_K  // tunable: 4 8 16
#define MMA_K (ALIGNED ? 8 : 4)  // the deeper instruction needs registers that narrow copies use up
#endif
#include "dgemm/ring.cl"
#include "dgemm/split.cl"

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void dgemm(DGEMM_PARAMETERS SPLIT_PARAMETERS) {
  local ASlab a_slabs[STAGES] __attribute__((aligned(128)));
  local BSlab b_slabs[STAGES] __attribute__((aligned(128)));
  MMA_SCRATCH(ITEMS);
  COPIES_IN_FLIGHT(RING_COPIES);
  TAKE_WORK(tile);
  const int top = tile.y * TILE_Y;
  const int left = tile.x * TILE_X;
  const Operands operands = {&A(top, 0), &B(0, left), lda, ldb, m - top, n - left, k};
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
  const int row = top + WARP_TOP + LANE_G;
  const int column = left + WARP_LEFT + 2 * LANE_T;
  DIVERT_PART(top, left);
  write_block(sums, alpha, beta, &C(row, column), ldc, 8, 8, m - row, n - column);
}
