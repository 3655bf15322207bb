// Reads a working set over and over, so the rate is that of the nearest cache that can hold it.
//
// Work-group g reads the g-th `share` of vectors, going round the set. Groups start in order, so the device as a
// whole sweeps the set, and every compute unit sees all parts of it: caches that are private to one do not add up.
// The host defines STREAMS, the number of places in its share at which a group reads at once.

#include "peak/sum.cl"

#define LOADS (STREAMS > 4 ? STREAMS : 4)  // in flight for each work-item
#define SIDE_BY_SIDE (LOADS / STREAMS)     // those of them that are in one stream

// `count` and `share` are powers of two, and at least LOADS × GROUP.
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void read_set(global const Vector* in, global uint* out, uint count, uint share) {
  local uint total;
  global const Vector* first = in + ((uint)get_group_id(0) * share & (count - 1)) + get_local_id(0);
  const uint length = min(count, share) / STREAMS;  // of a stream
  Vector sums[4] = {0};
#pragma unroll 2
  for (uint done = 0; done < share / STREAMS; done += SIDE_BY_SIDE * GROUP) {
    global const Vector* from = first + (done & (length - 1));
#pragma unroll
    for (int i = 0; i < LOADS; ++i) sums[i % 4] += from[i / SIDE_BY_SIDE * length + i % SIDE_BY_SIDE * GROUP];
  }
  write_sum(sums[0] + sums[1] + sums[2] + sums[3], &total, out);
}
