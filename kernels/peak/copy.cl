// Ways to copy an array of 16-byte vectors. The ceiling is the fastest of them on the device at hand.

// One vector for each work-item.
kernel void copy_one(global const uint4* restrict in, global uint4* restrict out, ulong count) {
  const size_t i = get_global_id(0);
  if (i < count) out[i] = in[i];
}

// Two loads in flight for each work-item, to cover more of the memory's latency.
kernel void copy_two(global const uint4* restrict in, global uint4* restrict out, ulong count) {
  const size_t i = get_group_id(0) * get_local_size(0) + get_global_id(0);
  const size_t j = i + get_local_size(0);
  if (j < count) {
    const uint4 first = in[i];
    const uint4 second = in[j];
    out[i] = first;
    out[j] = second;
  } else if (i < count) {
    out[i] = in[i];
  }
}

#if DEVICE_CPU
#include "common/stream.cl"

// A long run for each work-item, stored past the cache: a CPU then need not read the destination first.
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void copy_run(global const uint4* restrict in, global uint4* restrict out, ulong count) {
  const size_t length = (count + get_global_size(0) - 1) / get_global_size(0);
  const size_t first = get_global_id(0) * length;
  const size_t last = min((ulong)(first + length), count);
  for (size_t i = first; i < last; ++i) STREAM_STORE(in[i], out + i);
}
#endif
