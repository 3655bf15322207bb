// One pixel for each work-item. The sampler decides what lies beyond the edges.
#include "../weights.h"

kernel void blur(read_only image2d_t in, sampler_t edges, write_only image2d_t out) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (any(at >= get_image_dim(out))) return;
  float4 sum = 0;
  for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
    for (int dx = -RADIUS; dx <= RADIUS; ++dx) sum += WEIGHT(dx, dy) * read_imagef(in, edges, at + (int2)(dx, dy));
  }
  write_imagef(out, at, sum);
}
