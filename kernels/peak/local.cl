// Reads a table in local memory over and over. Neighbouring work-items read neighbouring vectors, so no two ask
// one bank for different words.

#include "peak/sum.cl"

#define COUNT 256  // vectors in the table
#define LOADS 16   // between two calculations of an address
#define APART 8    // vectors between those loads: whole rows of the banks

// A work-item starts anywhere in the first half of the table, and moves on by `stride`. The compiler does not
// know that, so it cannot tell that a load repeats.
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void read_local(global const Vector* in, global uint* out, uint steps, uint stride) {
  local Vector table[COUNT];
  local uint total;
  for (uint i = get_local_id(0); i < COUNT; i += GROUP) table[i] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);

  Vector sums[4] = {0};
  uint place = get_local_id(0);
  for (uint step = 0; step < steps; ++step, place += stride) {
    local const Vector* from = table + place % (COUNT / 2);
#pragma unroll
    for (int i = 0; i < LOADS; ++i) sums[i % 4] += from[i * APART];
  }
  write_sum(sums[0] + sums[1] + sums[2] + sums[3], &total, out);
}
