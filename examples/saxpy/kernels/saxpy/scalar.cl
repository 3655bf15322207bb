// One element for each work-item.
kernel void saxpy(float a, global const float* x, global float* y, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) y[i] = a * x[i] + y[i];
}
