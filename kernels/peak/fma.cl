// Nothing but multiply-adds, in enough independent chains to hide their latency.
// The host defines REAL, VECTOR (REAL or a vector of it), PEAK_CHAINS and USE_FMA.

#if USE_FMA
#define MULTIPLY_ADD(a, b, c) fma(a, b, c)
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))  // some compilers call a slow library routine for fma()
#endif

// `steps` is a multiple of 16.
kernel void multiply_add(global const VECTOR* in, global VECTOR* out, REAL factor, REAL term, uint steps) {
  const VECTOR start = in[get_global_id(0)];
  VECTOR x[PEAK_CHAINS];
#pragma unroll
  for (int c = 0; c < PEAK_CHAINS; ++c) x[c] = start + (REAL)c;

  for (uint step = 0; step < steps; step += 16) {
#pragma unroll
    for (int repeat = 0; repeat < 16; ++repeat) {
#pragma unroll
      for (int c = 0; c < PEAK_CHAINS; ++c) x[c] = MULTIPLY_ADD(x[c], (VECTOR)factor, (VECTOR)term);
    }
  }

  VECTOR sum = 0;
#pragma unroll
  for (int c = 0; c < PEAK_CHAINS; ++c) sum += x[c];
  out[get_global_id(0)] = sum;
}
