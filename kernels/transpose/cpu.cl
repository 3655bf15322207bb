// A CPU has few threads and wide registers, and its memory likes long runs. So one work-item takes a whole
// tile. It turns that round in blocks of one cache line by one cache line, in vector registers, and gathers
// them in the cache. From there it streams whole rows to memory.
#include "common/choice.cl"
#include "common/stream.cl"

#define TILE_CHOICE (FITS(1, 1, 524288) ? 1 : FITS(2, 1, 131072) ? 2 : 3)
#ifndef TILE_X  // tunable: 32 64 128 256 512
#define TILE_X BY_CHOICE(2048 / REAL_BYTES, 512 / REAL_BYTES, 32)
#endif
#ifndef TILE_Y  // tunable: 32 64 128 256
#define TILE_Y BY_CHOICE(128, 128, 32)
#endif

#if TILE_X < 1 || TILE_X > 4096 || TILE_Y < 1 || TILE_Y > 4096
#error "TILE_X and TILE_Y must be from 1 to 4096"
#endif

#if REAL_BYTES == 4
#define LINE 16
typedef float16 Line;
#define load_line vload16
#define store_line vstore16
#else
#define LINE 8
typedef double8 Line;
#define load_line vload8
#define store_line vstore8
#endif

// The spare line puts the rows in different sets of the cache.
#define PITCH (TILE_Y + LINE)

static inline void turn_block(global const REAL* from, ulong cols, local REAL* to) {
  Line block[LINE];
  Line dealt[LINE];
#pragma unroll
  for (int i = 0; i < LINE; ++i) block[i] = load_line(0, from + i * cols);
  // Dealing the even elements to the top half and the odd ones to the bottom rotates the bits of every
  // element's index by one. After log₂(LINE) deals, its row and its column have changed places.
#pragma unroll
  for (int width = 1; width < LINE; width *= 2) {
#pragma unroll
    for (int i = 0; i < LINE / 2; ++i) {
      dealt[i] = (Line)(block[2 * i].even, block[2 * i + 1].even);
      dealt[i + LINE / 2] = (Line)(block[2 * i].odd, block[2 * i + 1].odd);
    }
#pragma unroll
    for (int i = 0; i < LINE; ++i) block[i] = dealt[i];
  }
#pragma unroll
  for (int i = 0; i < LINE; ++i) store_line(block[i], 0, to + i * PITCH);
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void transpose(global const REAL* restrict in, global REAL* restrict out, ulong rows, ulong cols,
                      ulong in_offset, ulong out_offset) {
  local REAL turned[TILE_X * PITCH] __attribute__((aligned(64)));
  const ulong first_col = get_group_id(0) * TILE_X;
  const ulong first_row = get_group_id(1) * TILE_Y;
  const int width = min((ulong)TILE_X, cols - first_col);
  const int height = min((ulong)TILE_Y, rows - first_row);
  in += in_offset + first_row * cols + first_col;

  for (int y = 0; y < height; y += LINE) {
    for (int x = 0; x < width; x += LINE) {
      if (y + LINE <= height && x + LINE <= width) {
        turn_block(in + y * cols + x, cols, turned + x * PITCH + y);
        continue;
      }
      for (int r = y; r < min(y + LINE, height); ++r) {
        for (int c = x; c < min(x + LINE, width); ++c) turned[c * PITCH + r] = in[r * cols + c];
      }
    }
  }

  for (int x = 0; x < width; ++x) {
    const ulong start = out_offset + (first_col + x) * rows + first_row;
    local const REAL* row = turned + x * PITCH;
    int y = 0;
    for (; y < height && (start + y) % LINE != 0; ++y) out[start + y] = row[y];
    for (; y + LINE <= height; y += LINE) STREAM_STORE(load_line(0, row + y), (global Line*)(out + start + y));
    for (; y < height; ++y) out[start + y] = row[y];
  }
}
