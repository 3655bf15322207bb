// Kernels with the signature of `copy` that go wrong.

kernel void idle(global float* in, global float* out, ulong n) {}

kernel void scribble(global float* in, global float* out, ulong n) { in[n - 1] = out[n - 1] = 0; }

kernel void stray(global float* in, global float* out, ulong n) { out[n] = 0; }

kernel void crash(global float* in, global float* out, ulong n) { out[1UL << 44] = in[n - 1]; }

kernel void hang(volatile global float* in, global float* out, ulong n) {
  while (in[n - 1] < 2) *out = 0;
}
