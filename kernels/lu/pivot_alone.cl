// One work-group's search for a pivot, and with it the slow way to factor a strip: alone, in global memory.
// A team (pivot_team.cl) takes that way only when its members do not all run at once.
#include "lu/pivots.cl"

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
