// OpenCL lets work-items agree on a pivot only within a work-group, or at the end of a launch, and a launch for
// each column costs more than the column's work. So one work-group factors a band of a few columns alone, from
// a copy that keeps each column contiguous. Many then update the rest of the strip, and copy out the next band.
// That works on any GPU, and for a strip of any height.
#include "lu/pivots.cl"

#ifndef ITEMS  // tunable: 32 128 256 512 1024
#define ITEMS BY_CHOICE(DEVICE_MAX_GROUP < 1024 ? DEVICE_MAX_GROUP : 1024, 256, 32)  // of that one work-group
#endif
#ifndef HOST_BAND  // tunable: 4 8 16
#define HOST_BAND 8  // a wider band saves launches, but each of its columns reads all those before it
#endif

#if ITEMS < 1 || ITEMS > 8192
#error "ITEMS must be from 1 to 8192"
#elif HOST_BAND < 1 || HOST_BAND > 64
#error "HOST_BAND must be from 1 to 64"
#endif

// The better of two bids is the larger element; of equals, the one in the first row, as LAPACK has it.
// A bid is (size, INT_MAX - row), so that all zeros is no bid.
typedef ulong2 Bid;

INLINE Bid better(Bid one, Bid other) {
  return one.x > other.x || (one.x == other.x && one.y > other.y) ? one : other;
}

// Every work-item gets the row of the best bid. Only the first `count` have made one.
INLINE int winning_row(Bid own, int count, local Bid* table) {
  const int id = get_local_id(0);
  table[id] = own;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (; count > 1; count = (count + 3) / 4) {
    const int quarter = (count + 3) / 4;
    if (id < quarter) {
      UNROLLED for (int i = 1; i < 4; ++i) own = better(own, id + i * quarter < count ? table[id + i * quarter] : 0);
      table[id] = own;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return INT_MAX - (int)table[0].y;
}

// Column i of the band's copy. Once that has had its pivot, it holds a column of L times the pivot.
#define COPY(i, row) band[(long)(i) * n + (row)]
#define AT_ONCE 4  // a work-item's rows, whose loads overlap

// Brings column j of the copy up to date from row p down, and returns this work-item's bid. `weights` has the
// finished rows of U, each over its pivot.
INLINE Bid catch_up(global double* band, int n, int j, int p, local const double* weights) {
  Bid best = 0;
  for (int top = p + get_local_id(0); top < n; top += AT_ONCE * ITEMS) {
    double values[AT_ONCE];
#define FOR_EACH_ROW UNROLLED for (int e = 0, row = top; e < AT_ONCE; ++e, row += ITEMS) if (row < n)
    FOR_EACH_ROW values[e] = COPY(j, row);
    for (int i = 0; i < j; ++i) {
      FOR_EACH_ROW values[e] -= COPY(i, row) * weights[i * TILE_STRIP];
    }
    FOR_EACH_ROW {
      COPY(j, row) = values[e];
      best = better(best, (Bid)(magnitude(values[e]), (ulong)(INT_MAX - row)));
    }
  }
  return best;
}

// Finds the pivots of the `width` columns from `start`, in the strip from (first, first). It exchanges the
// strip's rows, and finishes those of the pivots.
__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void factor_band(global double* a, int n, long ld, int first, global double* band, int start, int width,
                        global int* pivots) {
  local Bid table[ITEMS];
  local double weights[HOST_BAND][TILE_STRIP];
  local double won[HOST_BAND];  // the pivot's row of the copy
  const int id = get_local_id(0);
  const int columns = min(TILE_STRIP, n - first);
  a += first;
  for (int j = 0, p = start; j < width; ++j, ++p) {
    const int own = p - first;
    const int row = winning_row(catch_up(band, n, j, p, &weights[0][own]), min(ITEMS, n - p), table);
    for (int c = id; c < columns; c += ITEMS) {
      weights[j][c] = a[row * ld + c];
      a[row * ld + c] = a[p * ld + c];
    }
    for (int i = ITEMS - 1 - id; i < width; i += ITEMS) {
      won[i] = COPY(i, row);
      COPY(i, row) = COPY(i, p);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    // A row's weight in its pivot's own column would be 1, so the pivot's inverse stands there.
    for (int c = id; c < columns; c += ITEMS) {
      const int in_band = c - (start - first);
      double value = weights[j][c];
      for (int i = 0; c > own && i < j; ++i) value -= won[i] * weights[i][c];
      if (in_band >= 0 && c <= own) value = c == own ? won[j] : won[in_band] * weights[in_band][c];
      a[p * ld + c] = value;
      weights[j][c] = (c == own ? 1 : value) / won[j];
    }
    if (id == 0) pivots[p] = row;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}

#define UPDATERS BY_CHOICE(256, 256, 32)
#define TILE_ROWS 16  // of the strip, for each work-group
#define EACH ((TILE_ROWS * TILE_STRIP + UPDATERS - 1) / UPDATERS)

// After factor_band, updates the strip below the band's pivots and copies out the next band. With a `width` of
// 0, it only copies out the band at `start`.
__attribute__((reqd_work_group_size(UPDATERS, 1, 1)))
kernel void update_strip(global double* a, int n, long ld, int first, global double* band, int start, int width) {
  local double lower[HOST_BAND][TILE_ROWS];
  local double upper[HOST_BAND][TILE_STRIP];
  const int id = get_local_id(0);
  const int next = start + width;
  const int top = next + get_group_id(0) * TILE_ROWS;
#define IS_OPEN(r, c) ((r) < TILE_ROWS && top + (r) < n && first + (c) >= start && first + (c) < n)
  double values[EACH];
  UNROLLED for (int e = 0; e < EACH; ++e) {
    const int r = (e * UPDATERS + id) / TILE_STRIP, c = (e * UPDATERS + id) % TILE_STRIP;
    values[e] = IS_OPEN(r, c) ? a[(top + r) * ld + first + c] : 0;
  }
  for (int e = id; e < width * TILE_STRIP; e += UPDATERS) {
    const int i = e / TILE_STRIP, c = e % TILE_STRIP;
    if (first + c < n) upper[i][c] = a[(start + i) * ld + first + c];
  }
  for (int e = id; e < width * TILE_ROWS; e += UPDATERS) {
    const int i = e / TILE_ROWS, r = e % TILE_ROWS;
    if (top + r < n) lower[i][r] = COPY(i, top + r) / a[(start + i) * (ld + 1)];
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  UNROLLED for (int e = 0; e < EACH; ++e) {
    const int r = (e * UPDATERS + id) / TILE_STRIP, c = (e * UPDATERS + id) % TILE_STRIP;
    if (!IS_OPEN(r, c)) continue;
    const int beyond = first + c - next;
    if (beyond < 0) values[e] = lower[width + beyond][r];
    for (int i = 0; beyond >= 0 && i < width; ++i) values[e] -= lower[i][r] * upper[i][c];
    a[(top + r) * ld + first + c] = values[e];
    if (beyond >= 0 && beyond < HOST_BAND) COPY(beyond, top + r) = values[e];
  }
}
