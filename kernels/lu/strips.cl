// Blocked elimination does nearly all of its work as matrix products, with the DGEMM kernels. What is left
// happens here, in strips of TILE_STRIP columns and rows that meet at a block on the diagonal.
#include "lu/tiles.cl"

#define SIDE (DEVICE_CPU ? 1 : DEVICE_MAX_GROUP >= 256 ? 16 : 8)
#define EACH (TILE_STRIP / SIDE)

// Factors the diagonal block at (first, first) without pivoting, in one work-group. Work-item (x, y) keeps
// every SIDE-th element in registers, and only the pivot's row and column pass through local memory.
// Past the matrix's edge, the block is the identity.
__attribute__((reqd_work_group_size(SIDE, SIDE, 1)))
kernel void factor_diagonal(global double* a, int n, long ld, int first) {
  local double pivot_row[2][TILE_STRIP];  // two, so that one barrier for each pivot is enough
  local double pivot_column[2][TILE_STRIP];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int width = min(TILE_STRIP, n - first);
  a += first * ld + first;

#if DEVICE_CPU
  for (int p = 0; p < width; ++p) {
    for (int row = p + 1; row < width; ++row) {
      const double multiplier = a[row * ld + p] /= a[p * ld + p];
      for (int column = p + 1; column < width; ++column) a[row * ld + column] -= multiplier * a[p * ld + column];
    }
  }
#else
  double own[EACH][EACH];
  UNROLLED for (int i = 0; i < EACH; ++i) UNROLLED for (int j = 0; j < EACH; ++j) {
    const int row = i * SIDE + y, column = j * SIDE + x;
    own[i][j] = row < width && column < width ? a[row * ld + column] : row == column;
  }

  UNROLLED for (int part = 0; part < EACH; ++part) {
    for (int owner = 0; owner < SIDE; ++owner) {
      const int p = part * SIDE + owner;
      UNROLLED for (int e = part; e < EACH; ++e) {
        if (y == owner) pivot_row[p % 2][e * SIDE + x] = own[part][e];
        if (x == owner) pivot_column[p % 2][e * SIDE + y] = own[e][part];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      const double inverse = 1 / pivot_row[p % 2][p];
      UNROLLED for (int i = part; i < EACH; ++i) {
        if (i * SIDE + y <= p) continue;
        const double multiplier = pivot_column[p % 2][i * SIDE + y] * inverse;
        UNROLLED for (int j = part; j < EACH; ++j) {
          if (j * SIDE + x > p) own[i][j] -= multiplier * pivot_row[p % 2][j * SIDE + x];
        }
        if (x == owner) own[i][part] = multiplier;
      }
    }
  }

  UNROLLED for (int i = 0; i < EACH; ++i) UNROLLED for (int j = 0; j < EACH; ++j) {
    const int row = i * SIDE + y, column = j * SIDE + x;
    if (row < width && column < width) a[row * ld + column] = own[i][j];
  }
#endif
}

#define SOLVERS 64

// With the diagonal block factored into L and U, finishes the strips. Work-groups with y = 0 turn the columns
// to its right into L⁻¹ · column, and those with y = 1 turn the rows below it into row · U⁻¹. Either is a
// substitution through a triangle, and a work-item does one in its registers.
__attribute__((reqd_work_group_size(SOLVERS, 1, 1)))
kernel void solve_strips(global double* a, int n, long ld, int first) {
  local double triangle[TILE_STRIP][TILE_STRIP + 2] __attribute__((aligned(16)));
  local double inverses[TILE_STRIP];
  const bool below = get_group_id(1) == 1;
  const long along = below ? 1 : ld;
  const long across = below ? ld : 1;
  const int index = TILE_STRIP + get_global_id(0);
  const bool exists = first + index < n;
  a += first * ld + first;

  for (int c = get_local_id(0); c < TILE_STRIP; c += SOLVERS) {
    inverses[c] = below ? 1 / a[c * ld + c] : 1;
    UNROLLED for (int r = 0; r < TILE_STRIP; ++r) triangle[below ? r : c][below ? c : r] = a[r * ld + c];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!exists) return;

  double x[TILE_STRIP];
  UNROLLED for (int i = 0; i < TILE_STRIP; ++i) x[i] = a[index * across + i * along];
  UNROLLED for (int p = 0; p < TILE_STRIP; ++p) {
    x[p] *= inverses[p];
    UNROLLED for (int i = 0; i < TILE_STRIP; ++i) {
      if (i > p) x[i] -= x[p] * triangle[p][i];
    }
  }
  UNROLLED for (int i = 0; i < TILE_STRIP; ++i) a[index * across + i * along] = x[i];
}
