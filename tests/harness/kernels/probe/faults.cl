// Kernels with the signature of `copy` that do not come back.

kernel void crash(global float* in, global float* out, ulong n) { out[1UL << 44] = in[n - 1]; }

kernel void hang(volatile global float* in, global float* out, ulong n) {
  while (in[n - 1] < 2) *out = 0;
}
