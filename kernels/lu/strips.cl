// Blocked elimination does nearly all of its work as matrix products, with the DGEMM kernels. What is left
// happens here, in a strip of TILE_STRIP columns and one of as many rows, which meet at a block on the diagonal.
//
// Every work-group eliminates that diagonal block for itself, and takes one block of each strip along. That
// repeats a little arithmetic, and saves a launch and the wait for it.
#include "lu/tiles.cl"

#define TILE_X TILE_STRIP  // of each strip, for one work-group
#define SIDE (DEVICE_MAX_GROUP >= 256 ? 16 : 8)
#define EACH (TILE_STRIP / SIDE)

// Work-item (x, y) keeps every SIDE-th element of a block in registers.
typedef double Share[EACH][EACH];
#define X ((int)get_local_id(0))
#define Y ((int)get_local_id(1))
#define FOR_EACH(i, j) UNROLLED for (int i = 0; i < EACH; ++i) UNROLLED for (int j = 0; j < EACH; ++j)

// Past the matrix's edge, a block is the identity.
INLINE void load(Share own, global const double* corner, long ld, int rows, int columns) {
  FOR_EACH(i, j) {
    const int row = i * SIDE + Y, column = j * SIDE + X;
    own[i][j] = row < rows && column < columns ? corner[row * ld + column] : row == column;
  }
}

INLINE void store(Share own, global double* corner, long ld, int rows, int columns) {
  FOR_EACH(i, j) {
    const int row = i * SIDE + Y, column = j * SIDE + X;
    if (row < rows && column < columns) corner[row * ld + column] = own[i][j];
  }
}

// The pivot's row and column, across the blocks. Only these pass through local memory.
typedef struct {
  double diagonal_row[TILE_STRIP];
  double diagonal_column[TILE_STRIP];
  double right_row[TILE_STRIP];
  double below_column[TILE_STRIP];
} Cross;

// Without `factor`, the diagonal block holds L already, and only `right` is worked on. There are two crosses
// so that one barrier for each pivot is enough. `part` is unrolled, because registers have no variable index.
INLINE void eliminate(Share diagonal, Share right, Share below, local Cross* crosses, bool factor) {
  UNROLLED for (int part = 0; part < EACH; ++part) {
#pragma unroll 1
    for (int owner = 0; owner < SIDE; ++owner) {
      local Cross* cross = crosses + owner % 2;
      UNROLLED for (int e = 0; e < EACH; ++e) {
        if (Y == owner) cross->right_row[e * SIDE + X] = right[part][e];
        if (X == owner && e >= part) cross->diagonal_column[e * SIDE + Y] = diagonal[e][part];
        if (Y == owner && e >= part && factor) cross->diagonal_row[e * SIDE + X] = diagonal[part][e];
        if (X == owner && factor) cross->below_column[e * SIDE + Y] = below[e][part];
      }
      barrier(CLK_LOCAL_MEM_FENCE);

      // The multipliers of the rows and columns that are finished are 0, which saves a branch for each.
      const double pivot = cross->diagonal_row[part * SIDE + owner];
      double l[EACH], u[EACH], right_u[EACH], below_l[EACH];
      UNROLLED for (int e = 0; e < EACH; ++e) {
        l[e] = cross->diagonal_column[e * SIDE + Y];
        u[e] = cross->diagonal_row[e * SIDE + X];
        right_u[e] = cross->right_row[e * SIDE + X];
        below_l[e] = cross->below_column[e * SIDE + Y];
      }
      if (Y <= owner) l[part] = 0;
      if (X <= owner) u[part] = 0;
      const double inverse = factor ? 1 / pivot : 1;
      UNROLLED for (int e = 0; e < EACH; ++e) l[e] *= inverse, below_l[e] *= inverse;

      FOR_EACH(i, j) {
        if (i >= part && j >= part && factor) diagonal[i][j] -= l[i] * u[j];
        if (i >= part) right[i][j] -= l[i] * right_u[j];
        if (j >= part && factor) below[i][j] -= below_l[i] * u[j];
      }
      UNROLLED for (int e = 0; e < EACH; ++e) {
        if (X == owner && factor && e * SIDE + Y > part * SIDE + owner) diagonal[e][part] = l[e];
        if (X == owner && factor) below[e][part] = below_l[e];
      }
    }
  }
}

// Factors both strips from (first, first) without pivoting. Other work-groups may still be reading the
// diagonal block, so its factors go to `diagonals`, an n × TILE_STRIP matrix.
__attribute__((reqd_work_group_size(SIDE, SIDE, 1)))
kernel void factor_strips(global double* a, int n, long ld, int first, global double* diagonals) {
  local Cross crosses[2];
  const int away = (get_group_id(0) + 1) * TILE_STRIP;
  const int left = n - first;
  a += first * ld + first;
  Share diagonal, right, below;
  load(diagonal, a, ld, left, left);
  load(right, a + away, ld, left, left - away);
  load(below, a + away * ld, ld, left - away, left);
  eliminate(diagonal, right, below, crosses, true);
  store(right, a + away, ld, left, left - away);
  store(below, a + away * ld, ld, left - away, left);
  if (get_group_id(0) == 0) store(diagonal, diagonals + (long)first * TILE_STRIP, TILE_STRIP, left, left);
}

// With the strip of columns factored, turns the strip of rows into its part of U.
__attribute__((reqd_work_group_size(SIDE, SIDE, 1)))
kernel void solve_rows(global double* a, int n, long ld, int first) {
  local Cross crosses[2];
  const int away = (get_group_id(0) + 1) * TILE_STRIP;
  const int left = n - first;
  a += first * ld + first;
  Share diagonal, right, unused;
  load(diagonal, a, ld, left, left);
  load(right, a + away, ld, left, left - away);
  eliminate(diagonal, right, unused, crosses, false);
  store(right, a + away, ld, left, left - away);
}
