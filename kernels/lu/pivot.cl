// The end of a launch is the one point at which OpenCL lets work-groups agree on anything. So each column of a
// strip gets a launch, in which any number of work-groups eliminate it from their own rows and then bid for
// the next column's pivot. That works on any GPU, and for a strip of any height.
//
// No row moves until the strip is done, so a pivot's row can be read where it lies: nobody writes to it again.
// places[row] is where a row would be by now, had the exchanges been made.
#define STRIP_IN_ORDER 0
#include "lu/pivots.cl"

#ifndef ITEMS  // tunable: 32 64 128 256
#define ITEMS BY_CHOICE(256, 256, 32)
#endif
#ifndef LANES  // tunable: 4 8 16 32
#define LANES (ITEMS % 8 == 0 ? 8 : 1)  // the work-items that share a row: eight read 64 bytes together
#endif
#ifndef TILE_GROUPS  // tunable: 64 128 256 512 1024
#define TILE_GROUPS 512  // at most. Every work-group reads every bid, so their cost grows as the square
#endif

#if ITEMS < 1 || ITEMS > 8192
#error "ITEMS must be from 1 to 8192"
#elif LANES < 1 || LANES > ITEMS || ITEMS % LANES != 0
#error "LANES must divide ITEMS: every row has the same number of work-items"
#elif TILE_GROUPS < 1 || TILE_GROUPS > 65536
#error "TILE_GROUPS must be from 1 to 65536"
#endif

#define TILE_ROWS (ITEMS / LANES)  // that a work-group takes at a time
#define EACH ((TILE_STRIP + LANES - 1) / LANES)

// The better of two bids is the larger element; of equals, the one in the first place, as LAPACK has it.
// A bid is (size, INT_MAX - place in the high half and the row in the low), so that all zeros is no bid.
typedef ulong2 Bid;

INLINE Bid bid_for(double value, int place, int row) {
  return (Bid)(magnitude(value), upsample((uint)(INT_MAX - place), (uint)row));
}

INLINE Bid better(Bid one, Bid other) {
  return one.x > other.x || (one.x == other.x && one.y > other.y) ? one : other;
}

// Every work-item gives a bid, and gets the best of them all.
INLINE Bid best_in_group(Bid own, local Bid* table) {
  const int id = get_local_id(0);
  table[id] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int count = ITEMS; count > 1; count = (count + 1) / 2) {
    if (id < count / 2) table[id] = better(table[id], table[id + (count + 1) / 2]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return table[0];
}

// There are two sets of bids, since a launch reads those for one column while it writes those for the next.
#define BIDS_FOR(column) (bids + (column) % 2 * get_num_groups(0))

// Starts the strip from (first, first) with the bids for its first column. All of a strip's launches have the
// same number of work-groups.
__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void open_strip(global const double* a, int n, long ld, int first, global int* places, global Bid* bids) {
  local Bid table[ITEMS];
  Bid best = 0;
  for (int row = first + get_global_id(0); row < n; row += get_global_size(0)) {
    places[row] = row;
    best = better(best, bid_for(a[row * ld + first], row, row));
  }
  best = best_in_group(best, table);
  if (get_local_id(0) == 0) BIDS_FOR(first)[get_group_id(0)] = best;
}

// Takes the best bid as the pivot of column p, and eliminates that column from the rest of the strip.
__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void eliminate_column(global double* a, int n, long ld, int first, global int* places, global Bid* bids,
                             global int* pivots, int p) {
  local Bid tables[2][ITEMS];
  const int id = get_local_id(0);
  const int groups = get_num_groups(0);
  const int end = min(first + TILE_STRIP, n);
  const int lane = p + 1 + id % LANES;  // this work-item's first column

  Bid won = 0;
  for (int i = id; i < groups; i += ITEMS) won = better(won, BIDS_FOR(p)[i]);
  won = best_in_group(won, tables[0]);
  const int pivot_row = (uint)won.y;
  const int pivot_place = INT_MAX - (int)(won.y >> 32);
  if (get_global_id(0) == 0) pivots[p] = pivot_place;

  const double pivot = a[pivot_row * ld + p];
  double u[EACH];
  UNROLLED for (int e = 0; e < EACH; ++e) u[e] = lane + e * LANES < end ? a[pivot_row * ld + lane + e * LANES] : 0;

  Bid best = 0;
  for (int top = first + get_group_id(0) * TILE_ROWS; top < n; top += groups * TILE_ROWS) {
    const int row = min(top + id / LANES, n - 1);
    global double* own = a + row * ld;
    // All the loads go out together, before it is known whether the row has been a pivot's already.
    const int was = places[row];
    const double element = own[p];
    double values[EACH];
    UNROLLED for (int e = 0; e < EACH; ++e) values[e] = lane + e * LANES < end ? own[lane + e * LANES] : 0;
    barrier(CLK_GLOBAL_MEM_FENCE);  // the row's first work-item overwrites what the others have just read

    const bool open = top + id / LANES < n && was >= p;
    const int place = row == pivot_row ? p : was == p ? pivot_place : was;
    if (open && id % LANES == 0 && place != was) places[row] = place;
    if (open && row != pivot_row) {
      const double multiplier = element / pivot;
      UNROLLED for (int e = 0; e < EACH; ++e) {
        values[e] -= multiplier * u[e];
        if (lane + e * LANES < end) own[lane + e * LANES] = values[e];
      }
      if (id % LANES == 0) {
        own[p] = multiplier;
        best = better(best, bid_for(values[0], place, row));
      }
    }
  }
  best = best_in_group(best, tables[1]);
  if (id == 0) BIDS_FOR(p + 1)[get_group_id(0)] = best;
}
