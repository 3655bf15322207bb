// A work-group's search for a pivot: the largest candidate, and of equals the one from the first row, as LAPACK
// has it.
#include "lu/pivots.cl"

#if DEVICE_NVIDIA_SM >= 80
#define LANES 32  // work-items that can compare their values in one instruction: a warp

INLINE uint most_of_lanes(uint value) {
  asm volatile("redux.sync.max.u32 %0, %0, 0xffffffff;" : "+r"(value));
  return value;
}
#else
#define LANES 1
#define most_of_lanes(value) (value)
#endif

// The lanes compare 32 bits at a time, and those that fall behind drop out.
INLINE bool leads_its_lanes(ulong size, int row) {
  bool leads = true;
  const uint keys[3] = {size >> 32, size, INT_MAX - row};
  UNROLLED for (int i = 0; i < 3; ++i) leads &= keys[i] == most_of_lanes(leads ? keys[i] : 0);
  return leads;
}

// The index of the best of `count` candidates. Every work-item gets the answer.
INLINE int largest(local const ulong* sizes, local const int* rows, int count) {
  ulong size = 0;
  int row = INT_MAX;
  int index = 0;
  for (int i = get_local_id(0) % LANES; i < count; i += LANES) {
    const ulong other_size = sizes[i];
    const int other_row = rows[i];
    if (other_size > size || (other_size == size && other_row < row)) size = other_size, row = other_row, index = i;
  }
  return most_of_lanes(leads_its_lanes(size, row) ? index : 0);
}
