// One work-item follows a chain of indexes, so no load can start before the last has ended.
kernel void follow(global const uint* next, global uint* out, uint start, uint steps) {
  uint at = start;
#pragma unroll 10
  for (uint step = 0; step < steps; ++step) at = next[at];
  *out = at;
}
