// Partial pivoting: each column's largest element becomes its pivot, so every column needs a search over all
// the rows below before anything else can go on. One work-group does that here, in global memory.
// pivots[p] is the row that changed places with row p, as in LAPACK but counted from 0.
#include "lu/tiles.cl"

#ifndef ITEMS  // tunable: 32 64 128 256
#define ITEMS BY_CHOICE(128, 128, 32)
#endif

#if ITEMS < 1 || ITEMS > 8192
#error "ITEMS must be from 1 to 8192"
#elif DEVICE_NVIDIA_SM >= 80 && ITEMS % 32 != 0
#error "ITEMS must be a multiple of 32 on this device: whole warps search for the pivot"
#endif

// The size of a number as an integer, which orders the same way and leaves no doubt about NaN.
INLINE ulong magnitude(double value) { return as_ulong(value) & LONG_MAX; }

// Of `count` candidates, the index of the largest; of equals, the one from the first row, as LAPACK has it.
// Every work-item gets the answer.
INLINE int largest(local const ulong* sizes, local const int* rows, int count) {
  const int lanes = DEVICE_NVIDIA_SM >= 80 ? 32 : 1;
  ulong size = 0;
  int row = INT_MAX;
  int index = 0;
  for (int i = get_local_id(0) % lanes; i < count; i += lanes) {
    if (sizes[i] > size || (sizes[i] == size && rows[i] < row)) size = sizes[i], row = rows[i], index = i;
  }
#if DEVICE_NVIDIA_SM >= 80
  // Each lane of a warp has seen a part. They compare 32 bits at a time, and those that fall behind drop out.
  bool leads = true;
  const uint keys[4] = {size >> 32, size, INT_MAX - row, index};
  UNROLLED for (int i = 0; i < 4; ++i) {
    asm volatile("redux.sync.max.u32 %0, %1, 0xffffffff;" : "=r"(index) : "r"(leads ? keys[i] : 0));
    leads = leads && keys[i] == (uint)index;
  }
#endif
  return index;
}

INLINE void factor_alone(global double* a, int n, long ld, int first, global int* pivots, local ulong* sizes,
                         local int* rows) {
  const int id = get_local_id(0);
  const int end = min(first + TILE_STRIP, n);
  for (int p = first; p < end; ++p) {
    ulong size = 0;
    int best = p;
    for (int row = p + id; row < n; row += ITEMS) {
      if (magnitude(a[row * ld + p]) > size) size = magnitude(a[row * ld + p]), best = row;
    }
    sizes[id] = size;
    rows[id] = best;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    best = rows[largest(sizes, rows, ITEMS)];
    if (id == 0) pivots[p] = best;
    for (int column = first + id; column < end; column += ITEMS) {
      const double held = a[p * ld + column];
      a[p * ld + column] = a[best * ld + column];
      a[best * ld + column] = held;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    // A work-item searches the same rows for the next pivot, so this needs no barrier after it.
    global const double* pivot_row = a + p * ld;
    for (int row = p + 1 + id; row < n; row += ITEMS) {
      global double* own = a + row * ld;
      const double multiplier = own[p] /= pivot_row[p];
      int c = p + 1;
      for (; c + 4 <= end; c += 4) {
        vstore4(vload4(0, own + c) - multiplier * vload4(0, pivot_row + c), 0, own + c);
      }
      for (; c < end; ++c) own[c] -= multiplier * pivot_row[c];
    }
  }
}

// Factors the strip of columns from `first`, from row `first` down.
__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void factor_strip(global double* a, int n, long ld, int first, global int* pivots) {
  local ulong sizes[ITEMS];
  local int rows[ITEMS];
  factor_alone(a, n, ld, first, pivots, sizes, rows);
}

#define TILE_SWAP 16
#define SWAP_ROWS BY_CHOICE(16, 16, 2)

// Makes the strip's row exchanges in all the other columns, TILE_SWAP for each work-group. One exchange after
// another would each wait for memory, so this works out where every row ends up and moves them all at once.
__attribute__((reqd_work_group_size(TILE_SWAP, SWAP_ROWS, 1)))
kernel void exchange_rows(global double* a, int n, long ld, int first, global const int* pivots) {
  local int touched[2 * TILE_STRIP];  // the strip's own rows, then its pivots' rows
  local int source[2 * TILE_STRIP];
  local double moved[2 * TILE_STRIP][TILE_SWAP];
  const int width = min(TILE_STRIP, n - first);
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int column = get_global_id(0);
  const bool moves = column < n && (column < first || column >= first + width);

  for (int i = y * TILE_SWAP + x; i < width; i += TILE_SWAP * SWAP_ROWS) {
    touched[i] = first + i;
    touched[width + i] = pivots[first + i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = y * TILE_SWAP + x; i < 2 * width; i += TILE_SWAP * SWAP_ROWS) {
    int row = touched[i];
    for (int p = width - 1; p >= 0; --p) {
      const int partner = touched[width + p];
      row = row == first + p ? partner : row == partner ? first + p : row;
    }
    source[i] = row;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (int step = 0; step < 2 * TILE_STRIP; step += SWAP_ROWS) {
    if (moves && step + y < 2 * width) moved[step + y][x] = a[source[step + y] * ld + column];
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  // A row that is listed twice gets the same value twice.
  for (int i = y; moves && i < 2 * width; i += SWAP_ROWS) a[touched[i] * ld + column] = moved[i][x];
}
