// Every access to global and local memory moves a vector of 16 bytes, so that fewer of the instructions are
// loads and more are multiply-adds. slabs.cl has the layout that makes this possible.

#define HOST_CHOICE (FITS(1, 128, 16384) ? 1 : FITS(2, 64, 16384) ? 2 : 3)
#define TILE_Y BY_CHOICE(128, 64, 32)
#define TILE_X 64
#ifndef DEPTH  // tunable: 8 16
#define DEPTH 8  // of a slab, along k
#endif
#define BLOCK_ROWS 8
#define BLOCK_PAIRS 4
#include "dgemm/slabs.cl"

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void GEMM(GEMM_PARAMETERS) {
  local Real a_slab[DEPTH * PITCH(TILE_Y)] __attribute__((aligned(16)));
  local Real b_slab[DEPTH * PITCH(TILE_X)] __attribute__((aligned(16)));
  const int top = get_group_id(1) * TILE_Y;
  const int left = get_group_id(0) * TILE_X;
  const int x = PLACE_X((int)get_local_id(0));
  const int y = PLACE_Y((int)get_local_id(0));

  Vector sums[BLOCK_ROWS][BLOCK_VECTORS];
  UNROLLED for (int i = 0; i < BLOCK_ROWS; ++i) UNROLLED for (int j = 0; j < BLOCK_VECTORS; ++j) sums[i][j] = 0;

  for (int p = 0; p < k; p += DEPTH) {
    Vector a_held[HELD(TILE_Y)];
    Vector b_held[HELD(TILE_X)];
    fetch(a_held, &A(top, p), lda, TILE_Y, !TRANS_A, m - top, k - p);
    fetch(b_held, &B(p, left), ldb, TILE_X, TRANS_B, n - left, k - p);
    stash(a_held, a_slab, TILE_Y, !TRANS_A);
    stash(b_held, b_slab, TILE_X, TRANS_B);
    barrier(CLK_LOCAL_MEM_FENCE);

    UNROLLED for (int q = 0; q < DEPTH; ++q) {
      Vector a_values[BLOCK_ROWS / WIDTH];
      Vector b_values[BLOCK_VECTORS];
      read_vectors(a_values, BLOCK_ROWS / WIDTH, a_slab + q * PITCH(TILE_Y) + BLOCK_ROWS * y, WIDTH);
      read_vectors(b_values, BLOCK_VECTORS, b_slab + q * PITCH(TILE_X) + WIDTH * x, WIDTH * ITEMS_X);
      multiply(sums, a_values, b_values);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  const int row = top + BLOCK_ROWS * y;
  const int column = left + WIDTH * x;
  write_block(sums, alpha, beta, &C(row, column), ldc, 1, WIDTH * ITEMS_X, m - row, n - column);
}
