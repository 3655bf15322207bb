#include "factor.h"
#include <released/factor.h>

#ifndef TILE_X  // tunable: 16 32 64
#define TILE_X 32
#endif
#define TILE_GROUP (DEVICE_MAX_GROUP < 8 ? 1 : 8)

// One work-group scales TILE_X elements, by way of local memory.
kernel __attribute__((reqd_work_group_size(TILE_GROUP, 1, 1))) void scale(global const REAL* in, global REAL* out,
                                                                         ulong n, local REAL* own) {
  const size_t end = min(n, (ulong)(get_group_id(0) + 1) * TILE_X);
  for (size_t i = get_group_id(0) * TILE_X + get_local_id(0); i < end; i += TILE_GROUP) {
    own[get_local_id(0)] = in[i];
    out[i] = FACTOR * own[get_local_id(0)];
  }
}

kernel void copy_image(read_only image2d_t in, sampler_t edges, write_only image2d_t out) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (all(at < get_image_dim(out))) write_imagef(out, at, read_imagef(in, edges, at));
}
