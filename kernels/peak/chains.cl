// Nothing but one instruction, in enough independent chains to hide its latency.
//
// The host defines REAL (the arrays' type), VECTOR (REAL or a vector of it) and PEAK_CHAINS. The file that
// includes this one defines:
//   Chain                     the type that the instruction works on
//   TO_CHAIN, FROM_CHAIN      conversions from and to VECTOR
//   STEP(x, next, repeat)     the instruction, on a chain and the one after it; `repeat` counts from 0 to 15

// `steps` is a multiple of 16. The compiler does not know `factor` and `term`, so it can fold nothing.
kernel void multiply_add(global const VECTOR* in, global VECTOR* out, REAL factor, REAL term, uint steps) {
  const VECTOR start = in[get_global_id(0)];
  Chain x[PEAK_CHAINS];
#pragma unroll
  for (int c = 0; c < PEAK_CHAINS; ++c) x[c] = TO_CHAIN(start + (REAL)c);

  for (uint step = 0; step < steps; step += 16) {
#pragma unroll
    for (int repeat = 0; repeat < 16; ++repeat) {
#pragma unroll
      for (int c = 0; c < PEAK_CHAINS; ++c) x[c] = STEP(x[c], x[(c + 1) % PEAK_CHAINS], repeat);
    }
  }

  VECTOR sum = 0;
#pragma unroll
  for (int c = 0; c < PEAK_CHAINS; ++c) sum += FROM_CHAIN(x[c]);
  out[get_global_id(0)] = sum;
}
