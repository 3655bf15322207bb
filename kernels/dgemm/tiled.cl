// A work-group stages square tiles of A and B in local memory, so that an element loaded once from global
// memory serves a whole row or column of work-items.
#include "dgemm/common.cl"

#define HOST_CHOICE (FITS(1, 1024, 32768) ? 1 : FITS(2, 256, 8192) ? 2 : 3)
#ifndef TILE_X  // tunable: 8 16 32
#define TILE_X BY_CHOICE(32, 16, DEVICE_MAX_GROUP >= 64 ? 8 : 4)
#endif
#define TILE_Y TILE_X

#if TILE_X < 1 || TILE_X > 128
#error "TILE_X must be from 1 to 128: a work-group has a work-item for each element of the tile"
#endif

__attribute__((reqd_work_group_size(TILE_X, TILE_Y, 1)))
kernel void GEMM(GEMM_PARAMETERS) {
  // A transposed matrix is stored by columns, and the padding keeps those clear of bank conflicts.
  local Real a_tile[TILE_Y][TILE_X + 2 * TRANS_A];
  local Real b_tile[TILE_Y][TILE_X + TRANS_B];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int top = get_group_id(1) * TILE_Y;
  const int left = get_group_id(0) * TILE_X;

  // Neighbouring work-items load neighbouring addresses, whichever way a matrix lies.
  const int a_row = TRANS_A ? x : y, a_column = TRANS_A ? y : x;
  const int b_row = TRANS_B ? x : y, b_column = TRANS_B ? y : x;

  Real sum = 0;
  for (int p = 0; p < k; p += TILE_X) {
    a_tile[a_row][a_column] = top + a_row < m && p + a_column < k ? A(top + a_row, p + a_column) : 0;
    b_tile[b_row][b_column] = p + b_row < k && left + b_column < n ? B(p + b_row, left + b_column) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int q = 0; q < TILE_X; ++q) sum += a_tile[y][q] * b_tile[q][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (top + y < m && left + x < n) STORE_C(top + y, left + x, sum);
}
