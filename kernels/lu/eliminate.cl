// Textbook elimination without pivoting: one launch subtracts one row from all the rows below it. Each
// launch passes over the whole remaining matrix for two flops an element, so memory sets the speed.
// A work-item updates WIDTH neighbouring elements; the host defines that as 1, 2, 4 or 8, and pads the rows.

#define JOIN(a, b) a##b
#define VECTOR_OF(width) JOIN(double, width)
#if WIDTH == 1
typedef double Vector;
#else
typedef VECTOR_OF(WIDTH) Vector;
#endif

// The global offset skips the rows and columns that are finished. The multipliers go to `lower`, so the
// pivot's column stays as it is while other work-items read it.
kernel void eliminate(global double* a, global double* lower, int n, long ld, int pivot) {
  const int column = get_global_id(0) * WIDTH;
  const int row = get_global_id(1);
  if (row >= n || column >= n) return;
  global const double* pivot_row = a + pivot * ld;
  global double* own_row = a + row * ld;
  const double multiplier = own_row[pivot] / pivot_row[pivot];

  if (get_global_id(0) == get_global_offset(0)) lower[row * ld + pivot] = multiplier;
  if (column > pivot) {
    *(global Vector*)(own_row + column) -= multiplier * *(global const Vector*)(pivot_row + column);
  } else {
    for (int c = pivot + 1; c < column + WIDTH; ++c) own_row[c] -= multiplier * pivot_row[c];
  }
}

// Puts L below the diagonal of U, as LAPACK stores them.
kernel void combine(global double* a, global const double* lower, int n, long ld) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (row < n && column < row) a[row * ld + column] = lower[row * ld + column];
}
