// A CPU has few threads and wide registers. So one work-item takes a whole tile, in bands of rows that are a
// cache line or two high. It turns each square block of a band round in vector registers, and streams the lines
// straight to memory. Meanwhile it asks for the next band, so that reading and writing overlap as in a copy.
#include "common/choice.cl"
#include "common/stream.cl"

#define HOST_CHOICE (FITS(1, 1, 131072) ? 1 : FITS(2, 1, 65536) ? 2 : 3)
#define NARROW (DEVICE_CPU && DEVICE_VECTOR_BYTES < 64)  // a register holds less than a line, as with AVX2
#ifndef TILE_X  // tunable: 32 128 256 512 1024 2048
#define TILE_X BY_CHOICE(NARROW ? 256 : 4096 / REAL_BYTES, 1024 / REAL_BYTES, 32)  // 4096 is a page of memory
#endif
#ifndef TILE_Y  // tunable: 32 64 128 256 512
#define TILE_Y BY_CHOICE(256, 128, 32)
#endif
// A band's height in lines. Single lines that are a power of two apart are slow to write on an AVX2 EPYC.
#ifndef LINES  // tunable: 1 2 4
#define LINES (NARROW && TILE_Y % (128 / REAL_BYTES) == 0 ? 2 : 1)
#endif

#if TILE_X < 1 || TILE_X > 4096 || TILE_Y < 1 || TILE_Y > 4096
#error "TILE_X and TILE_Y must be from 1 to 4096"
#elif TILE_Y % (64 / REAL_BYTES) != 0
#error "TILE_Y must be a whole number of 64-byte lines (16 floats or 8 doubles)"
#elif (LINES != 1 && LINES != 2 && LINES != 4) || TILE_Y % (LINES * 64 / REAL_BYTES) != 0
#error "LINES must be 1, 2 or 4, and TILE_Y a multiple of that many lines"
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
#define BAND (LINES * LINE)

// A column's last line from the band before, then its lines from this one. Only a whole line of the output can
// be streamed, and where that starts between two bands, it lies somewhere within this.
typedef REAL Window[LINE + BAND];

// Turns a block of LINE × LINE elements round, into line number `line` of the windows.
#if NARROW && REAL_BYTES == 4
// The whole block would not fit in the registers, and a shuffle across a register's halves is slow. So each
// half takes a block of 4 × 4 of its own, which two deals turn round.
#define EVENS(a, b) ((float16)(a, b)).s028a46ce
#define ODDS(a, b) ((float16)(a, b)).s139b57df
static inline void turn_block(global const float* from, ulong cols, local Window* windows, int line) {
#pragma unroll
  for (int y = 0; y < LINE; y += 8) {
#pragma unroll
    for (int x = 0; x < LINE; x += 4) {
      float8 row[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        row[i] = (float8)(vload4(0, from + (y + i) * cols + x), vload4(0, from + (y + i + 4) * cols + x));
      }
      const float8 a = EVENS(row[0], row[1]), b = EVENS(row[2], row[3]);
      const float8 c = ODDS(row[0], row[1]), d = ODDS(row[2], row[3]);
      const float8 turned[4] = {EVENS(a, b), EVENS(c, d), ODDS(a, b), ODDS(c, d)};
#pragma unroll
      for (int i = 0; i < 4; ++i) vstore8(turned[i], 0, windows[x + i] + line * LINE + y);
    }
  }
}
#else
static inline void turn_block(global const REAL* from, ulong cols, local Window* windows, int line) {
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
  for (int i = 0; i < LINE; ++i) store_line(block[i], line, windows[i]);
}
#endif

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
  const int first_y = slides && first_row > 0 ? -BAND : 0;
  const int end_y = slides && first_row + height == rows ? height + LINE - 1 : height;
  in += in_offset + first_row * cols + first_col;

  for (int y = first_y; y < end_y; y += BAND) {
    int ahead_y = y + BAND, ahead_x = 0;
    for (int x = 0; x < width; x += LINE) {
      const int columns = min(LINE, width - x);
      const bool whole = y + BAND <= height && columns == LINE;
      if (whole) {
        for (int l = 0; l < LINES; ++l) turn_block(in + (y + l * LINE) * (long)cols + x, cols, windows, 1 + l);
      } else {
        for (int r = y; r < min(y + BAND, height); ++r) {
          for (int i = 0; i < columns; ++i) windows[i][LINE + r - y] = in[r * (long)cols + x + i];
        }
      }
      for (int i = 0; slides && i < columns; ++i) {
        store_line(carried[x + i], 0, windows[i]);
        carried[x + i] = load_line(LINES, windows[i]);
      }
      if (y < 0) continue;

      // As many lines are asked for as were read, but along rows, which memory serves faster.
      global const REAL* ahead[LINES];
#pragma unroll
      for (int l = 0; l < LINES; ++l) {
        ahead[l] = in + min(ahead_y, height - 1) * cols + ahead_x;
        if ((ahead_x += LINE * LINE) >= width) ahead_x = 0, ++ahead_y;
      }
      ulong start = out_offset + (first_col + x) * rows + first_row + y;
      if (whole && (first_row + y > 0 || !slides)) {
#pragma unroll
        for (int i = 0; i < LINE; ++i, start += rows) {
          global Line* to = (global Line*)(out + start - start % LINE);
#pragma unroll
          for (int l = 0; l < LINES; ++l) {
            const int asked = i * LINES + l;
            PREFETCH_FAR(ahead[asked / LINE] + asked % LINE * LINE);
            STREAM_STORE(load_line(l, windows[i] + LINE - start % LINE), to + l);
          }
        }
        continue;
      }
      for (int i = 0; i < columns; ++i, start += rows) {
        const int shift = start % LINE;
        const int from = first_row + y > 0 ? -shift : 0, to = min(BAND - shift, height - y);
        for (int r = from; r < to; ++r) out[start + r] = windows[i][LINE + r];
      }
    }
  }
}
