// Four elements for each work-item, moved as one vector. TILE_X tells the host how many a work-group covers.
#define GROUP 64
#define TILE_X (4 * GROUP)

__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void saxpy(float a, global const float4* x, global float4* y, ulong n) {
  const size_t i = get_global_id(0);
  if (4 * i + 4 <= n) {
    y[i] = a * x[i] + y[i];
  } else {
    for (size_t j = 4 * i; j < n; ++j) ((global float*)y)[j] += a * ((global const float*)x)[j];
  }
}
