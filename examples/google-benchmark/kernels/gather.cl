// Reads every `stride`-th element.
kernel void gather(global const float* in, global float* out, ulong n, ulong stride) {
  const size_t i = get_global_id(0);
  if (i < n) out[i] = in[i * stride];
}
