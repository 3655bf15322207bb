#include "offset.h"

typedef struct {
  int add;
  float times;
} Line;

kernel void kinds(global const float* in, global float* out, global const float* upper, global int* counts,
                  global half* halves, global const int* absent, local float* scratch, Line line, int2 pair,
                  uint n) {
  const size_t i = get_global_id(0);
  scratch[get_local_id(0)] = i < n ? in[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i >= n) return;
  out[i] = scratch[get_local_id(0)] * line.times + line.add + upper[0] + OFFSET;
  counts[i] += absent ? 0 : pair.x * pair.y;
  vstore_half(in[i] / 3, i, halves);
}

kernel void mirror(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, read_imagef(in, sampler, (int2)(2 - at.x, at.y)));
}

kernel void gather(global const uint* index, global const float4* in, global float4* out) {
  out[get_global_id(0)] = in[index[get_global_id(0)]] * SCALE;
}

kernel void plain_gather(global const uint* index, global const float4* in, global float4* out) {
  const size_t i = get_global_id(0);
  out[i] = SCALE * in[index[i]];
}
