// The tests break this kernel in many ways, by replacing parts of its text.
kernel void copy(global float* in, global float* out, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) out[i] = in[i];
}
