// A work-group turns a square tile round in local memory, so that both its reads and its writes run along
// rows. One spare element on each row of the tile puts the elements of a column in different banks.
#include "common/choice.cl"

#define HOST_CHOICE (FITS(1, 256, 16384) ? 1 : FITS(2, 64, 16384) ? 2 : 3)
#ifndef TILE_X  // tunable: 16 32 64
#define TILE_X 32
#endif
#define TILE_Y TILE_X
#ifndef PADDING  // tunable: 1 2
#define PADDING 1  // spare elements on each row of the tile
#endif
#define GROUP_ROWS BY_CHOICE(DEVICE_MAX_GROUP >= 8 * TILE_X ? 8 : 2, 2, 1)

#if TILE_X < 1 || TILE_X > 1024
#error "TILE_X must be from 1 to 1024"
#elif PADDING < 0 || PADDING > 1024
#error "PADDING must be from 0 to 1024"
#endif

__attribute__((reqd_work_group_size(TILE_X, GROUP_ROWS, 1)))
kernel void transpose(global const REAL* restrict in, global REAL* restrict out, ulong rows, ulong cols,
                      ulong in_offset, ulong out_offset) {
  local REAL tile[TILE_Y][TILE_X + PADDING];
  const size_t first_col = get_group_id(0) * TILE_X;
  const size_t first_row = get_group_id(1) * TILE_Y;
  const int x = get_local_id(0);

#pragma unroll
  for (int i = 0; i < TILE_Y; i += GROUP_ROWS) {
    const int y = i + get_local_id(1);
    const size_t row = first_row + y;
    const size_t col = first_col + x;
    if (y < TILE_Y && row < rows && col < cols) tile[y][x] = in[in_offset + row * cols + col];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < TILE_X; i += GROUP_ROWS) {
    const int y = i + get_local_id(1);
    const size_t row = first_row + x;
    const size_t col = first_col + y;
    if (y < TILE_X && row < rows && col < cols) out[out_offset + col * rows + row] = tile[x][y];
  }
}
