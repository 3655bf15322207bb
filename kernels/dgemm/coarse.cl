// Each work-item computes a block of C, not one element, and keeps it in registers. For a block of 8×8, 8 + 8
// values from local memory then feed 64 multiply-adds, where `tiled` needs two values for every one.
#include "dgemm/common.cl"

#define HOST_CHOICE (FITS(1, 128, 16384) ? 1 : FITS(2, 64, 16384) ? 2 : 3)
#ifndef BLOCK  // tunable: 2 4 8
#define BLOCK 8  // the side of a work-item's block
#endif
#ifndef DEPTH  // tunable: 4 8 16
#define DEPTH 8  // how far along k the slabs of A and B in local memory reach
#endif

#if BLOCK < 1 || BLOCK > 16
#error "BLOCK must be from 1 to 16: its square stays in registers"
#elif DEPTH < 1 || DEPTH > 64
#error "DEPTH must be from 1 to 64"
#endif

#define ITEMS_X 8
#define ITEMS_Y BY_CHOICE(16, 8, 4)
#define ITEMS (ITEMS_X * ITEMS_Y)
#define TILE_X (ITEMS_X * BLOCK)
#define TILE_Y (ITEMS_Y * BLOCK)

// Shares the indexes below `count` among the work-items.
#define SHARE_OUT(e, count) \
  UNROLLED for (int base = 0, e = y * ITEMS_X + x; base < (count); base += ITEMS, e += ITEMS) if (e < (count))
#define FOR_BLOCK(i, j) UNROLLED for (int i = 0; i < BLOCK; ++i) UNROLLED for (int j = 0; j < BLOCK; ++j)

__attribute__((reqd_work_group_size(ITEMS_X, ITEMS_Y, 1)))
kernel void GEMM(GEMM_PARAMETERS) {
  local Real a_slab[TILE_Y][DEPTH + 1];
  local Real b_slab[DEPTH][TILE_X + 1];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int top = get_group_id(1) * TILE_Y;
  const int left = get_group_id(0) * TILE_X;

  Real sums[BLOCK][BLOCK];
  FOR_BLOCK(i, j) sums[i][j] = 0;

  for (int p = 0; p < k; p += DEPTH) {
    // Neighbouring work-items load neighbouring addresses, whichever way a matrix lies.
    SHARE_OUT(e, TILE_Y * DEPTH) {
      const int i = TRANS_A ? e % TILE_Y : e / DEPTH, q = TRANS_A ? e / TILE_Y : e % DEPTH;
      a_slab[i][q] = top + i < m && p + q < k ? A(top + i, p + q) : 0;
    }
    SHARE_OUT(e, DEPTH * TILE_X) {
      const int q = TRANS_B ? e % DEPTH : e / TILE_X, j = TRANS_B ? e / DEPTH : e % TILE_X;
      b_slab[q][j] = p + q < k && left + j < n ? B(p + q, left + j) : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // A block is spread over the tile, so that neighbouring work-items read from different banks.
    UNROLLED for (int q = 0; q < DEPTH; ++q) {
      FOR_BLOCK(i, j) sums[i][j] += a_slab[i * ITEMS_Y + y][q] * b_slab[q][j * ITEMS_X + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  FOR_BLOCK(i, j) {
    const int row = top + i * ITEMS_Y + y, column = left + j * ITEMS_X + x;
    if (row < m && column < n) STORE_C(row, column, sums[i][j]);
  }
}
