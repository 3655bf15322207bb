// Helpers for the rungs in which each work-item keeps a block of C in registers: BLOCK_ROWS by
// BLOCK_PAIRS pairs of columns, held as vectors of 16 bytes.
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

// Where a tile of C lies, as (column, row). Groups that run at the same time fill a band of a few rows of
// tiles column by column. That squarish patch needs less of A and B than one long row would.
INLINE int2 place_of_tile(int number, int across, int down) {
  const int band = BAND < 32 ? BAND : min(BAND, down);  // band * across must fit an int
  const int top = number / (band * across) * band;
  const int height = min(band, down - top);
  const int within = number - top * across;
  return (int2)(within / height, top + within % height);
}

INLINE int2 tile_of_group(void) {
  const int across = get_num_groups(0);
  return place_of_tile(get_group_id(1) * across + get_group_id(0), across, get_num_groups(1));
}

// WIDTH neighbours in a row, of which the first `count` exist. The others read as 0 and are not written.
INLINE Vector load_vector(global const Real* from, int count) {
  if (ALIGNED && count >= WIDTH) return *(global const Vector*)from;
#if SINGLE
  return (Vector)(count >= 1 ? from[0] : 0, count >= 2 ? from[1] : 0, count >= 3 ? from[2] : 0,
                  count >= 4 ? from[3] : 0);
#else
  return (Vector)(count >= 1 ? from[0] : 0, count >= 2 ? from[1] : 0);
#endif
}

INLINE void store_vector(Vector vector, global Real* to, int count) {
  if (ALIGNED && count >= WIDTH) {
    *(global Vector*)to = vector;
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
INLINE void write_block(Vector sums[BLOCK_ROWS][BLOCK_VECTORS], Real alpha, Real beta, global Real* corner,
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
      if (beta != 0) FOR_EACH_VECTOR sums[i][j] += beta * load_vector(VECTOR_AT, WIDTH);
      FOR_EACH_VECTOR store_vector(sums[i][j], VECTOR_AT, WIDTH);
    } else {
      FOR_EACH_VECTOR {
        if (beta != 0) sums[i][j] += beta * load_vector(VECTOR_AT, VECTOR_COUNT);
        store_vector(sums[i][j], VECTOR_AT, VECTOR_COUNT);
      }
    }
  }
}
