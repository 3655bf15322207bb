// Evicts the caches by reading a large buffer. Writing it would leave dirty lines behind, and the timed
// run would pay for storing them.

// Irregular contents, because some GPUs compress regular data and would fit more of it in the cache.
kernel void scramble(global uint4* data) {
  const uint4 x = ((uint)get_global_id(0) * 4 + (uint4)(0, 1, 2, 3)) * 2654435761u;
  data[get_global_id(0)] = (x ^ (x >> 15)) * 2246822519u;
}

kernel void evict(global const uint4* data, global uint* sink) {
  const uint4 x = data[get_global_id(0)];
  if ((x.x | x.y | x.z | x.w) == 0) *sink = 1;  // never true, but the compiler has to keep the load
}
