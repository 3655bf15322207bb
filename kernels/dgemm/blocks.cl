// Helpers for the rungs in which each work-item keeps a block of C in registers: BLOCK_ROWS by
// BLOCK_PAIRS pairs of columns, held as vectors of 16 bytes.
#include "common/bands.cl"
#include "dgemm/common.cl"

#if SINGLE
#define WIDTH 4
typedef float4 Vector;
#else
#define WIDTH 2
typedef double2 Vector;
#endif
#define BLOCK_VECTORS (BLOCK_PAIRS / (WIDTH / 2))  // in a row of the block

#ifndef BAND  // tunable: 1 4 8 12 16
#define BAND 12  // rows of tiles
#endif

#if BAND < 1 || BAND > 65536
#error "BAND must be from 1 to 65536"
#endif

// Where a tile of C lies, as (column, row).
INLINE int2 place_of_tile(int number, int across, int down) {
  return place_in_bands(number, across, down, BAND < 32 ? BAND : min(BAND, down));
}

// A Vector as global memory holds it.
#if HALF_STORAGE
typedef ushort4 Stored;
INLINE Vector widened(Stored stored) { return vload_half4(0, (const half*)&stored); }
INLINE Stored narrowed(Vector vector) {
  Stored stored;
  vstore_half4(vector, 0, (half*)&stored);
  return stored;
}
#else
typedef Vector Stored;
#define widened(stored) (stored)
#define narrowed(vector) (vector)
#endif

// WIDTH neighbours in a row, of which the first `count` exist. The others read as 0 and are not written.
INLINE Stored load_vector(global const Element* from, int count) {
  if (ALIGNED && count >= WIDTH) return *(global const Stored*)from;
#if SINGLE
  return (Stored)(count >= 1 ? from[0] : 0, count >= 2 ? from[1] : 0, count >= 3 ? from[2] : 0,
                  count >= 4 ? from[3] : 0);
#else
  return (Stored)(count >= 1 ? from[0] : 0, count >= 2 ? from[1] : 0);
#endif
}

INLINE void store_vector(Stored vector, global Element* to, int count) {
  if (ALIGNED && count >= WIDTH) {
    *(global Stored*)to = vector;
  } else {
    if (count >= 1) to[0] = vector.x;
    if (count >= 2) to[1] = vector.y;
#if SINGLE
    if (count >= 3) to[2] = vector.z;
    if (count >= 4) to[3] = vector.w;
#endif
  }
}

// Writes a work-item's sums to C. Its vector [i][j] lies i · row_step rows below `corner` and j · column_step
// columns to the right of it, where C has `rows_left` and `columns_left`.
INLINE void write_block(Vector sums[BLOCK_ROWS][BLOCK_VECTORS], Real alpha, Real beta, global Element* corner,
                        long ldc, int row_step, int column_step, int rows_left, int columns_left) {
  const bool whole =
      (BLOCK_ROWS - 1) * row_step < rows_left && (BLOCK_VECTORS - 1) * column_step + (WIDTH - 1) < columns_left;
#define FOR_EACH_VECTOR \
  UNROLLED for (int i = first; i < first + BLOCK_ROWS / 2; ++i) UNROLLED for (int j = 0; j < BLOCK_VECTORS; ++j)
#define VECTOR_AT corner + i * row_step * ldc + j * column_step
#define VECTOR_COUNT i * row_step < rows_left ? columns_left - j * column_step : 0
  // Loads that come before any store can overlap. There are registers to spare for half a block of them.
  UNROLLED for (int first = 0; first < BLOCK_ROWS; first += BLOCK_ROWS / 2) {
    FOR_EACH_VECTOR sums[i][j] *= alpha;
    if (whole) {
      if (beta != 0) FOR_EACH_VECTOR sums[i][j] += beta * widened(load_vector(VECTOR_AT, WIDTH));
      FOR_EACH_VECTOR store_vector(narrowed(sums[i][j]), VECTOR_AT, WIDTH);
    } else {
      FOR_EACH_VECTOR {
        if (beta != 0) sums[i][j] += beta * widened(load_vector(VECTOR_AT, VECTOR_COUNT));
        store_vector(narrowed(sums[i][j]), VECTOR_AT, VECTOR_COUNT);
      }
    }
  }
}
