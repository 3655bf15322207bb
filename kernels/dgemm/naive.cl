// One element of C for each work-item, straight from global memory: two loads for every multiply-add.
#include "dgemm/common.cl"

kernel void GEMM(GEMM_PARAMETERS) {
  const int j = get_global_id(0);
  const int i = get_global_id(1);
  if (i >= m || j >= n) return;
  Real sum = 0;
  for (int p = 0; p < k; ++p) sum += A(i, p) * B(p, j);
  STORE_C(i, j, sum);
}
