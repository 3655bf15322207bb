// The slow way to factor a strip: one work-group alone, in global memory. A team (pivot_team.cl) takes it only
// when its members do not all run at once.
#include "lu/largest.cl"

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
