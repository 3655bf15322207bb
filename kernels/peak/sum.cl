// What the kernels that only read have in common: their work-group, and the sum that shows what they read.
// The host defines WIDTH, the number of uints in one load.

#define GROUP (DEVICE_CPU ? 1 : DEVICE_MAX_GROUP >= 256 ? 256 : DEVICE_MAX_GROUP >= 32 ? 32 : 1)

#define VECTOR_NOW(width) uint##width
#define VECTOR_OF(width) VECTOR_NOW(width)  // expands the width first
typedef VECTOR_OF(WIDTH) Vector;

// Writes one sum for the whole work-group, so that the writing is a negligible part of the traffic.
static inline void write_sum(Vector part, local uint* total, global uint* out) {
  const union {
    Vector whole;
    uint lanes[WIDTH];
  } split = {part};
  uint sum = 0;
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) sum += split.lanes[lane];

#if GROUP == 1
  out[get_group_id(0)] = sum;
#else
  if (get_local_id(0) == 0) *total = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(total, sum);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) out[get_group_id(0)] = *total;
#endif
}
