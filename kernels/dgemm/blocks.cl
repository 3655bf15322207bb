// Helpers for the rungs in which each work-item keeps a block of C in registers: BLOCK_ROWS by
// BLOCK_PAIRS pairs of neighbouring elements.
#include "dgemm/common.cl"

#ifndef BAND  // tunable: 1 4 8 12 16
#define BAND 12  // rows of tiles
#endif

#if BAND < 1 || BAND > 65536
#error "BAND must be from 1 to 65536"
#endif

// The tile of C for this work-group, as (column, row). Groups that run at the same time fill a band of a few
// rows of tiles column by column. That squarish patch needs less of A and B than one long row would.
INLINE int2 tile_of_group(void) {
  const int across = get_num_groups(0);
  const int group = get_group_id(1) * across + get_group_id(0);
  const int band = BAND < 32 ? BAND : min(BAND, (int)get_num_groups(1));  // band * across must fit an int
  const int top = group / (band * across) * band;
  const int height = min(band, (int)get_num_groups(1) - top);
  const int within = group - top * across;
  return (int2)(within / height, top + within % height);
}

// Two neighbours in a row, of which the first `count` exist. The others read as 0 and are not written.
INLINE double2 load_pair(global const double* from, int count) {
  if (ALIGNED && count >= 2) return *(global const double2*)from;
  return (double2)(count >= 1 ? from[0] : 0, count >= 2 ? from[1] : 0);
}

INLINE void store_pair(double2 pair, global double* to, int count) {
  if (ALIGNED && count >= 2) {
    *(global double2*)to = pair;
  } else {
    if (count >= 1) to[0] = pair.x;
    if (count >= 2) to[1] = pair.y;
  }
}

// Writes a work-item's sums to C. Its pair [i][j] lies i · row_step rows below `corner` and j · column_step
// columns to the right of it, where C has `rows_left` and `columns_left`.
INLINE void write_block(double2 sums[BLOCK_ROWS][BLOCK_PAIRS], double alpha, double beta, global double* corner,
                        long ldc, int row_step, int column_step, int rows_left, int columns_left) {
  const bool whole =
      (BLOCK_ROWS - 1) * row_step < rows_left && (BLOCK_PAIRS - 1) * column_step + 1 < columns_left;
#define FOR_EACH_PAIR \
  UNROLLED for (int i = first; i < first + BLOCK_ROWS / 2; ++i) UNROLLED for (int j = 0; j < BLOCK_PAIRS; ++j)
#define PAIR_AT corner + i * row_step * ldc + j * column_step
#define PAIR_COUNT i * row_step < rows_left ? columns_left - j * column_step : 0
  // Loads that come before any store can overlap. There are registers to spare for half a block of them.
  UNROLLED for (int first = 0; first < BLOCK_ROWS; first += BLOCK_ROWS / 2) {
    FOR_EACH_PAIR sums[i][j] *= alpha;
    if (whole) {
      if (beta != 0) FOR_EACH_PAIR sums[i][j] += beta * load_pair(PAIR_AT, 2);
      FOR_EACH_PAIR store_pair(sums[i][j], PAIR_AT, 2);
    } else {
      FOR_EACH_PAIR {
        if (beta != 0) sums[i][j] += beta * load_pair(PAIR_AT, PAIR_COUNT);
        store_pair(sums[i][j], PAIR_AT, PAIR_COUNT);
      }
    }
  }
}
