// The sum of each row of a matrix. One work-group of GROUP work-items takes a row.
kernel void row_sums(global const float* matrix, global float* sums, uint cols) {
  local float partial[GROUP];
  const size_t row = get_group_id(0), me = get_local_id(0);
  float sum = 0;
  for (size_t col = me; col < cols; col += GROUP) sum += matrix[row * cols + col];
  partial[me] = sum;
  for (size_t step = GROUP / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < step) partial[me] += partial[me + step];
  }
  if (me == 0) sums[row] = partial[0];
}

// The same, too plain to be wrong.
kernel void plain_row_sums(global const float* matrix, global float* sums, uint cols) {
  if (get_local_id(0) != 0) return;
  const size_t row = get_group_id(0);
  float sum = 0;
  for (size_t col = 0; col < cols; ++col) sum += matrix[row * cols + col];
  sums[row] = sum;
}
