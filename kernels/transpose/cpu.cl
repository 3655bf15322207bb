// A CPU has few threads and wide registers. So one work-item takes a whole tile, in bands of rows that are one
// cache line high. It turns each square block of a band round in vector registers, and streams the lines
// straight to memory. Meanwhile it asks for the next band, so that reading and writing overlap as in a copy.
#include "common/choice.cl"
#include "common/stream.cl"

#define TILE_CHOICE (FITS(1, 1, 131072) ? 1 : FITS(2, 1, 65536) ? 2 : 3)
#ifndef TILE_X  // tunable: 32 128 512 1024 2048
#define TILE_X BY_CHOICE(4096 / REAL_BYTES, 1024 / REAL_BYTES, 32)  // the first is a page of memory
#endif
#ifndef TILE_Y  // tunable: 32 64 128 256 512
#define TILE_Y BY_CHOICE(256, 128, 32)
#endif

#if TILE_X < 1 || TILE_X > 4096 || TILE_Y < 1 || TILE_Y > 4096
#error "TILE_X and TILE_Y must be from 1 to 4096"
#elif TILE_Y % (64 / REAL_BYTES) != 0
#error "TILE_Y must be a whole number of 64-byte lines (16 floats or 8 doubles)"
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

// A column's line from the band before, then its line from this one. Only a whole line of the output can be
// streamed, and where that starts between two bands, it lies somewhere within this.
typedef REAL Window[2 * LINE];

static inline void turn_block(global const REAL* from, ulong cols, local Window* windows) {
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
  for (int i = 0; i < LINE; ++i) store_line(block[i], 1, windows[i]);
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void transpose(global const REAL* restrict in, global REAL* restrict out, ulong rows, ulong cols,
                      ulong in_offset, ulong out_offset) {
  local Window windows[LINE] __attribute__((aligned(64)));
  local Line carried[TILE_X];
  const ulong first_col = get_group_id(0) * TILE_X;
  const ulong first_row = get_group_id(1) * TILE_Y;
  const int width = min((ulong)TILE_X, cols - first_col);
  const int height = min((ulong)TILE_Y, rows - first_row);
  // A tile writes the lines that end within it. Where they slide, the band above supplies their beginnings,
  // and the last tile has some left over.
  const bool slides = (rows | out_offset) % LINE != 0;
  const int first_y = slides && first_row > 0 ? -LINE : 0;
  const int end_y = slides && first_row + height == rows ? height + LINE - 1 : height;
  in += in_offset + first_row * cols + first_col;

  for (int y = first_y; y < end_y; y += LINE) {
    int ahead_y = y + LINE, ahead_x = 0;
    for (int x = 0; x < width; x += LINE) {
      const int columns = min(LINE, width - x);
      const bool whole = y + LINE <= height && columns == LINE;
      if (whole) {
        turn_block(in + y * (long)cols + x, cols, windows);
      } else {
        for (int r = y; r < min(y + LINE, height); ++r) {
          for (int i = 0; i < columns; ++i) windows[i][LINE + r - y] = in[r * (long)cols + x + i];
        }
      }
      for (int i = 0; slides && i < columns; ++i) {
        store_line(carried[x + i], 0, windows[i]);
        carried[x + i] = load_line(1, windows[i]);
      }
      if (y < 0) continue;

      // As many lines are asked for as were read, but along one row, which memory serves faster.
      global const REAL* ahead = in + min(ahead_y, height - 1) * cols + ahead_x;
      if ((ahead_x += LINE * LINE) >= width) ahead_x = 0, ++ahead_y;
      ulong start = out_offset + (first_col + x) * rows + first_row + y;
      if (whole && (first_row + y > 0 || !slides)) {
#pragma unroll
        for (int i = 0; i < LINE; ++i, start += rows) {
          PREFETCH_FAR(ahead + i * LINE);
          STREAM_STORE(load_line(0, windows[i] + LINE - start % LINE), (global Line*)(out + start - start % LINE));
        }
        continue;
      }
      for (int i = 0; i < columns; ++i, start += rows) {
        const int shift = start % LINE;
        const int from = first_row + y > 0 ? -shift : 0, to = min(LINE - shift, height - y);
        for (int r = from; r < to; ++r) out[start + r] = windows[i][LINE + r];
      }
    }
  }
}
