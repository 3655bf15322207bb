// Blocked elimination does nearly all of its work as matrix products, with the DGEMM kernels. What is left
// happens here, in a strip of TILE_STRIP columns and one of as many rows, which meet on the diagonal.
//
// Every work-group eliminates the block where they meet, and takes one block of each strip along. That
// repeats a little arithmetic, and saves a launch and the wait for it.
#include "lu/tiles.cl"

#define TILE_X TILE_STRIP  // of each strip, for one work-group
#define SIDE (HOST_CHOICE == 3 ? 4 : TILE_STRIP >= 32 ? 16 : 8)
#define EACH (TILE_STRIP / SIDE)

#if TILE_STRIP % (2 * SIDE) != 0 || EACH > 16
#error "on a GPU, TILE_STRIP must be 16 or a multiple of 32 (with small work-groups: of 8, up to 64)"
#endif

// Work-item (X, Y) keeps every SIDE-th element of a block in registers. They are laid out in small patches, as
// in dgemm/slabs.cl, to ask local memory for few distinct addresses.
typedef double Share[EACH][EACH];
#define ID ((uint)get_local_id(0))
#if SIDE >= 8
#define X ((int)(ID / 32 % (SIDE / 8) * 8 + ID / 4 % 4 * 2 + ID % 2))
#define Y ((int)(ID / 32 / (SIDE / 8) * 4 + ID / 16 % 2 * 2 + ID / 2 % 2))
#else
#define X ((int)(ID % SIDE))
#define Y ((int)(ID / SIDE))
#endif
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

// A row or column of a block in local memory, with each work-item's elements side by side in pairs.
// Elements before `from` are finished, and need not travel.
typedef double2 Line[EACH / 2][SIDE];

INLINE void put_row(local Line line, Share own, int i, int from) {
  UNROLLED for (int e = 0; e < EACH / 2; ++e) {
    if (e >= from / 2) line[e][X] = (double2)(own[i][2 * e], own[i][2 * e + 1]);
  }
}

INLINE void put_column(local Line line, Share own, int j, int from) {
  UNROLLED for (int e = 0; e < EACH / 2; ++e) {
    if (e >= from / 2) line[e][Y] = (double2)(own[2 * e][j], own[2 * e + 1][j]);
  }
}

INLINE void get(double* values, local Line line, int lane, int from) {
  UNROLLED for (int e = 0; e < EACH / 2; ++e) {
    const double2 pair = e < from / 2 ? (double2)0 : line[e][lane];
    values[2 * e] = pair.x;
    values[2 * e + 1] = pair.y;
  }
}

// The pivot's row and column, across the blocks. Only these pass through local memory.
typedef struct {
  Line diagonal_row, diagonal_column, right_row, below_column;
} Cross;

// Without `factor`, the diagonal block holds L already, and only `right` is worked on. There are two crosses
// so that one barrier for each pivot is enough. `part` is unrolled, because registers have no variable index.
INLINE void eliminate(Share diagonal, Share right, Share below, local Cross* crosses, local double* inverses,
                      bool factor) {
  UNROLLED for (int part = 0; part < EACH; ++part) {
#pragma unroll 1
    for (int owner = 0; owner < SIDE; ++owner) {
      local Cross* cross = crosses + owner % 2;
      if (Y == owner) {
        if (factor) put_row(cross->diagonal_row, diagonal, part, part);
        put_row(cross->right_row, right, part, 0);
      }
      if (X == owner) {
        put_column(cross->diagonal_column, diagonal, part, part);
        if (factor) put_column(cross->below_column, below, part, 0);
      }
      barrier(CLK_LOCAL_MEM_FENCE);

      const double inverse = factor ? 1 / ((local double*)&cross->diagonal_row[part / 2][owner])[part % 2] : 1;
      double l[EACH], u[EACH], right_u[EACH], below_l[EACH];
      get(l, cross->diagonal_column, Y, part);
      get(right_u, cross->right_row, X, 0);
      get(u, cross->diagonal_row, X, factor ? part : EACH);
      get(below_l, cross->below_column, Y, factor ? 0 : EACH);
      // The multipliers of the rows and columns that are finished are 0, which saves a branch for each.
      if (Y <= owner) l[part] = 0;
      if (X <= owner) u[part] = 0;
      UNROLLED for (int e = 0; e < EACH; ++e) u[e] *= inverse, right_u[e] *= inverse;

      FOR_EACH(i, j) {
        if (i >= part && j >= part && factor) diagonal[i][j] -= l[i] * u[j];
        if (i >= part) right[i][j] -= l[i] * right_u[j];
        if (j >= part && factor) below[i][j] -= below_l[i] * u[j];
      }
      if (factor && ID == 0) inverses[part * SIDE + owner] = inverse;
    }
  }

  // A finished column still holds what it had as the pivot's column. Scaling that makes it a column of L.
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH(i, j) {
    if (factor && i * SIDE + Y > j * SIDE + X) diagonal[i][j] *= inverses[j * SIDE + X];
    if (factor) below[i][j] *= inverses[j * SIDE + X];
  }
}

// Factors both strips from (first, first) without pivoting. Other work-groups may still be reading the
// diagonal block, so its factors go to `diagonals`, an n × TILE_STRIP matrix.
__attribute__((reqd_work_group_size(SIDE * SIDE, 1, 1)))
kernel void factor_strips(global double* a, int n, long ld, int first, global double* diagonals) {
  local Cross crosses[2];
  local double inverses[TILE_STRIP];
  const int away = (get_group_id(0) + 1) * TILE_STRIP;
  const int left = n - first;
  a += first * ld + first;
  Share diagonal, right, below;
  load(diagonal, a, ld, left, left);
  load(right, a + away, ld, left, left - away);
  load(below, a + away * ld, ld, left - away, left);
  eliminate(diagonal, right, below, crosses, inverses, true);
  store(right, a + away, ld, left, left - away);
  store(below, a + away * ld, ld, left - away, left);
  if (get_group_id(0) == 0) store(diagonal, diagonals + (long)first * TILE_STRIP, TILE_STRIP, left, left);
}

// With the strip of columns factored, turns the strip of rows into its part of U.
__attribute__((reqd_work_group_size(SIDE * SIDE, 1, 1)))
kernel void solve_rows(global double* a, int n, long ld, int first) {
  local Cross crosses[2];
  const int away = (get_group_id(0) + 1) * TILE_STRIP;
  const int left = n - first;
  a += first * ld + first;
  Share diagonal, right, unused;
  load(diagonal, a, ld, left, left);
  load(right, a + away, ld, left, left - away);
  eliminate(diagonal, right, unused, crosses, 0, false);
  store(right, a + away, ld, left, left - away);
}
