// A CPU has few threads, wide registers and no local memory. So one work-item takes a whole tile, and
// turns it round in blocks of one cache line by one cache line that it holds in vector registers.
#include "common/stream.cl"

#ifndef TILE_X
#define TILE_X 128
#endif
#ifndef TILE_Y
#define TILE_Y 128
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

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void transpose(global const REAL* restrict in, global REAL* restrict out, ulong rows, ulong cols,
                      ulong in_offset, ulong out_offset) {
  in += in_offset;
  out += out_offset;
  const ulong first_col = get_group_id(0) * TILE_X;
  const ulong first_row = get_group_id(1) * TILE_Y;
  const ulong last_col = min(first_col + TILE_X, cols);
  const ulong last_row = min(first_row + TILE_Y, rows);
  const bool whole_lines = (rows | out_offset | TILE_Y) % LINE == 0;

  for (ulong col = first_col; col < last_col; col += LINE) {
    for (ulong row = first_row; row < last_row; row += LINE) {
      if (row + LINE > last_row || col + LINE > last_col) {
        for (ulong c = col; c < min(col + LINE, last_col); ++c) {
          for (ulong r = row; r < min(row + LINE, last_row); ++r) out[c * rows + r] = in[r * cols + c];
        }
        continue;
      }

      Line block[LINE];
      Line dealt[LINE];
#pragma unroll
      for (int i = 0; i < LINE; ++i) block[i] = load_line(0, in + (row + i) * cols + col);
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

      global REAL* to = out + col * rows + row;
      if (whole_lines) {
#pragma unroll
        for (int i = 0; i < LINE; ++i) STREAM_STORE(block[i], (global Line*)(to + i * rows));
      } else {
#pragma unroll
        for (int i = 0; i < LINE; ++i) store_line(block[i], 0, to + i * rows);
      }
    }
  }
}
