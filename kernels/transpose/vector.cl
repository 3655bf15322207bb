// Larger tiles, moved 16 bytes at a time, keep enough loads in flight to fill a GPU's memory bus.
//
// Memory is written in sectors of 32 bytes, and half a sector costs more than a whole one. Where the
// output's rows do not start on a sector, each row of the tile slides back to the sector before it, and the
// tile reads a halo of extra input rows to supply the elements that this takes in.
#include "common/choice.cl"

#define HOST_CHOICE (FITS(1, 256, 32768) ? 1 : FITS(2, 128, 16384) ? 2 : 3)
#ifndef TILE_X  // tunable: 16 32 64 128
#define TILE_X (BY_CHOICE(256, 128, 128) / REAL_BYTES)
#endif
#ifndef TILE_Y  // tunable: 16 32 64 128
#define TILE_Y BY_CHOICE(64, 64, 32)
#endif
#ifndef ITEMS  // tunable: 64 128 256 512 1024
#define ITEMS BY_CHOICE(256, 128, 32)  // in a work-group
#endif
#ifndef BAND  // tunable: 16 64 256 1024
#define BAND 256  // rows of tiles
#endif
#include "transpose/packs.cl"

#if TILE_X < 1 || TILE_X > 4096 || TILE_X % WIDTH != 0
#error "TILE_X must be a whole number of 16-byte vectors (4 floats or 2 doubles), up to 4096 elements"
#elif TILE_Y < 1 || TILE_Y > 4096 || TILE_Y % SECTOR != 0
#error "TILE_Y must be a whole number of 32-byte sectors (8 floats or 4 doubles), up to 4096 elements"
#elif ITEMS < 1 || ITEMS > 8192
#error "ITEMS must be from 1 to 8192"
#elif BAND < 1 || BAND > 1048576
#error "BAND must be from 1 to 1048576"
#elif TILE_X * TILE_Y > 4096 * ITEMS
#error "TILE_X * TILE_Y / ITEMS must be at most 4096: a work-item keeps that many elements in private memory"
#endif

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void transpose(global const REAL* restrict in, global REAL* restrict out, ulong rows, ulong cols,
                      ulong in_offset, ulong out_offset) {
  local REAL tile[SECTOR + TILE_Y][TILE_X + 1];

  // Work-groups that run together go down the input, so that their writes join up into long runs. They turn to
  // the next column after BAND tiles, while the lines that it shares with this one are still in the cache.
  uint group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  uint down = get_num_groups(1), above = 0;
  if (down > BAND) {
    above = get_group_id(1) / BAND * BAND;
    group -= above * get_num_groups(0);
    down = min(down - above, (uint)BAND);
  }
  const long first_row = (long)(above + group % down) * TILE_Y;
  const long first_col = (long)(group / down) * TILE_X;
  const int height = min((long)TILE_Y + 1, (long)rows - first_row);  // one more means that a tile follows
  const int width = min((long)TILE_X, (long)cols - first_col);
  const bool slides = (rows | out_offset) % SECTOR != 0;
  const int top = slides && first_row > 0 ? -SECTOR : 0;  // the halo is rows -SECTOR to -1
  in += in_offset + first_row * cols + first_col;

  if (top == 0 && height >= TILE_Y && width == TILE_X && (cols | in_offset) % WIDTH == 0) {
    FOR_EACH(i, TILE_Y * TILE_X / WIDTH) {
      const int y = i / (TILE_X / WIDTH);
      const int x = i % (TILE_X / WIDTH) * WIDTH;
      const Pack pack = {*(global const Vector*)(in + y * cols + x)};
#pragma unroll
      for (int e = 0; e < WIDTH; ++e) tile[SECTOR + y][x + e] = pack.each[e];
    }
  } else {
    // Every load is under way before the first value is needed.
    REAL held[((SECTOR + TILE_Y) * TILE_X + ITEMS - 1) / ITEMS];
    FOR_EACH(i, (SECTOR + TILE_Y) * TILE_X) {
      const int y = i / TILE_X - SECTOR;
      const int x = i % TILE_X;
      held[base / ITEMS] = y >= top && y < height && x < width ? in[y * (long)cols + x] : 0;
    }
    FOR_EACH(i, (SECTOR + TILE_Y) * TILE_X) tile[i / TILE_X][i % TILE_X] = held[base / ITEMS];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const ulong corner = out_offset + first_col * rows + first_row;
  FOR_EACH(i, TILE_X * TILE_Y / WIDTH) {
    const int x = i / (TILE_Y / WIDTH);
    const ulong start = corner + x * rows;
    const int y = i % (TILE_Y / WIDTH) * WIDTH - (int)(start % SECTOR);
    if (x < width && y >= top && y + WIDTH <= height) {
      Pack pack;
#pragma unroll
      for (int e = 0; e < WIDTH; ++e) pack.each[e] = tile[SECTOR + y + e][x];
      *(global Vector*)(out + start + y) = pack.all;
    } else if (x < width) {
      for (int e = max(y, top); e < min(y + WIDTH, height); ++e) out[start + e] = tile[SECTOR + e][x];
    }
  }

  // Sliding leaves the end of each row to the next tile. The last tile has to write it.
  if (slides && height <= TILE_Y) {
    for (int x = get_local_id(0); x < width; x += ITEMS) {
      const ulong start = corner + x * rows;
      for (int y = TILE_Y - (int)(start % SECTOR); y < height; ++y) out[start + y] = tile[SECTOR + y][x];
    }
  }
}
