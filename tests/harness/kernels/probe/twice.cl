// Updates an array in place, a tile for each work-item.
#ifndef TILE_X  // tunable: 2 4 8
#define TILE_X 4
#endif
#if TILE_X < 1
#error "TILE_X must be at least 1"
#endif

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void twice(global float* data, ulong n) {
  const size_t first = get_group_id(0) * TILE_X;
  for (size_t i = first; i < first + TILE_X && i < n; ++i) data[i] *= 2;
}
