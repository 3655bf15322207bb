// Nothing but fp64 tensor-core instructions, in independent chains. The host defines PEAK_CHAINS.
#include "common/ptx.cl"

// With every element of A and B at 1, each step adds 4 to every element of D.
__attribute__((reqd_work_group_size(128, 1, 1)))
kernel void multiply_add(global const double* in, global double* out, double a, double b, uint steps) {
  DECLARE_SCRATCH(mma_scratch, 128);
  double d[PEAK_CHAINS][4];
#pragma unroll
  for (int c = 0; c < PEAK_CHAINS; ++c) d[c][0] = d[c][1] = d[c][2] = d[c][3] = in[get_global_id(0)] + c;

  double as[MMA_K / 2];
  double bs[MMA_K / 4];
#pragma unroll
  for (int i = 0; i < MMA_K / 2; ++i) as[i] = a, bs[i / 2] = b;

  for (uint step = 0; step < steps; step += MMA_K / 4) {
#pragma unroll
    for (int c = 0; c < PEAK_CHAINS; ++c) mma(d[c], as, bs, mma_scratch);
  }

  double sum = 0;
#pragma unroll
  for (int c = 0; c < PEAK_CHAINS; ++c) sum += d[c][0] + d[c][1] + d[c][2] + d[c][3];
  out[get_global_id(0)] = sum / 4;
}
