// What a GPU's ways to pivot share. In partial pivoting each column's largest element becomes its pivot,
// so every column needs a search over all the rows below before anything else can go on.
// pivots[p] is the row that changed places with row p, as in LAPACK but counted from 0.
#include "lu/tiles.cl"

// The size of a number as an integer, which orders the same way and leaves no doubt about NaN.
INLINE ulong magnitude(double value) { return as_ulong(value) & LONG_MAX; }

#define TILE_SWAP 16
#define SWAP_ROWS BY_CHOICE(16, 16, 2)

// Makes the strip's row exchanges outside it, and with ROWS_STAY inside it too, in TILE_SWAP columns for each
// work-group. One exchange after another would each wait for memory, so this works out where every row ends up
// and moves them all at once.
__attribute__((reqd_work_group_size(TILE_SWAP, SWAP_ROWS, 1)))
kernel void exchange_rows(global double* a, int n, long ld, int first, global const int* pivots) {
  local int touched[2 * TILE_STRIP];  // the strip's own rows, then its pivots' rows
  local int source[2 * TILE_STRIP];
  local double moved[2 * TILE_STRIP][TILE_SWAP];
  const int width = min(TILE_STRIP, n - first);
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int column = get_global_id(0);
#ifdef ROWS_STAY
  const bool moves = column < n;
#else
  const bool moves = column < n && (column < first || column >= first + width);
#endif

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
