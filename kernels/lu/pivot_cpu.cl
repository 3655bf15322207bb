// Partial pivoting for a CPU. Every pivot takes a pass over all the rows below it, so a pass touches
// as little as it can: one cache line of each row. The strip is factored in bands that are a line wide, and
// the rest of it catches up once for each band. The pass that finishes a column also finds its pivot.
#include "lu/tiles.cl"

#define BAND 8

// The largest element of a column so far; of equals, the first, as LAPACK has it. Sizes compare as integers,
// which leaves no doubt about NaN.
typedef struct {
  ulong size;
  int row;
} Candidate;

INLINE void consider(Candidate* best, double value, int row) {
  const ulong size = as_ulong(value) & LONG_MAX;
  if (size > best->size) best->size = size, best->row = row;
}

INLINE void exchange(global double* one, global double* other, int from, int to) {
  for (; from + BAND <= to; from += BAND) {
    const double8 held = vload8(0, one + from);
    vstore8(vload8(0, other + from), 0, one + from);
    vstore8(held, 0, other + from);
  }
  for (; from < to; ++from) {
    const double held = one[from];
    one[from] = other[from];
    other[from] = held;
  }
}

// Eliminates column p from the columns of the band that starts at `band` and ends before `end`. Returns the
// row of the next pivot, if that is in the band too.
INLINE int eliminate_in_band(global double* a, int n, long ld, int p, int band, int end) {
  double later[BAND];  // the pivot's row, with zeros in the columns that are finished
  for (int c = band; c < band + BAND; ++c) later[c - band] = c > p && c < end ? a[p * ld + c] : 0;
  const double8 whole = vload8(0, later);
  const double pivot = a[p * ld + p];
  Candidate best = {0, p + 1};
  for (int row = p + 1; row < n; ++row) {
    global double* own = a + row * ld;
    const double multiplier = own[p] / pivot;
    if (end - band == BAND) {
      vstore8(vload8(0, own + band) - multiplier * whole, 0, own + band);
    } else {
      for (int c = p + 1; c < end; ++c) own[c] -= multiplier * later[c - band];
    }
    own[p] = multiplier;
    if (p + 1 < end) consider(&best, own[p + 1], row);
  }
  return best.row;
}

// Subtracts from `own`, between the band and `end`, its multiples of the band's first `count` rows.
INLINE void catch_up(global double* own, global const double* band_rows, long ld, int band, int count, int end) {
  int c = band + BAND;
  for (; c + BAND <= end; c += BAND) {
    double8 sum = vload8(0, own + c);
    for (int q = 0; q < count; ++q) sum -= own[band + q] * vload8(0, band_rows + q * ld + c);
    vstore8(sum, 0, own + c);
  }
  for (; c < end; ++c) {
    for (int q = 0; q < count; ++q) own[c] -= own[band + q] * band_rows[q * ld + c];
  }
}

// Factors the strip of columns from `first`, from row `first` down.
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void factor_strip(global double* a, int n, long ld, int first, global int* pivots) {
  const int end = min(first + TILE_STRIP, n);
  Candidate best = {0, first};
  for (int row = first; row < n; ++row) consider(&best, a[row * ld + first], row);

  for (int band = first; band < end; band += BAND) {
    const int next = min(band + BAND, end);
    for (int p = band; p < next; ++p) {
      pivots[p] = best.row;
      exchange(a + p * ld, a + best.row * ld, first, end);
      best.row = eliminate_in_band(a, n, ld, p, band, next);
    }
    if (next == end) break;

    for (int row = band + 1; row < next; ++row) catch_up(a + row * ld, a + band * ld, ld, band, row - band, end);
    best.size = 0, best.row = next;
    for (int row = next; row < n; ++row) {
      catch_up(a + row * ld, a + band * ld, ld, band, BAND, end);
      consider(&best, a[row * ld + next], row);
    }
  }
}

#define TILE_SWAP 512

// Makes the strip's row exchanges in all the other columns, TILE_SWAP for each work-item.
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void exchange_rows(global double* a, int n, long ld, int first, global const int* pivots) {
  const int end = min(first + TILE_STRIP, n);
  const int left = get_group_id(0) * TILE_SWAP;
  const int right = min(left + TILE_SWAP, n);
  for (int p = first; p < end; ++p) {
    exchange(a + p * ld, a + pivots[p] * ld, left, min(right, first));
    exchange(a + p * ld, a + pivots[p] * ld, max(left, end), right);
  }
}
