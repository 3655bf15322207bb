// The kernels of strips.cl for a CPU: one work-item takes a long piece of the strips, and substitutes through
// the diagonal block's triangles for LANES rows or columns at once, in vector registers.
#include "lu/tiles.cl"

#define TILE_X 128  // of each strip, for one work-item
#define LANES 16
typedef double16 Lanes;
typedef double Block[TILE_STRIP][TILE_STRIP];

// Solves up to LANES systems. Element i of system s is at[i · along + s · across]; factors[i][p] is what
// element p adds to element i, and factors[i][i] is the inverse of the diagonal.
INLINE void substitute(Block factors, global double* at, long along, long across, int systems) {
  Lanes x[TILE_STRIP];
  const bool contiguous = across == 1 && systems >= LANES;
  for (int i = 0; i < TILE_STRIP; ++i) x[i] = contiguous ? vload16(0, at + i * along) : 0;
  for (int s = 0; !contiguous && s < min(systems, LANES); ++s) {
    for (int i = 0; i < TILE_STRIP; ++i) ((double*)&x[i])[s] = at[i * along + s * across];
  }
  for (int i = 0; i < TILE_STRIP; i += 2) {
    Lanes even = x[i], odd = x[i + 1];
    for (int p = 0; p < i; ++p) even -= factors[i][p] * x[p], odd -= factors[i + 1][p] * x[p];
    x[i] = even * factors[i][i];
    x[i + 1] = (odd - factors[i + 1][i] * x[i]) * factors[i + 1][i + 1];
  }
  for (int i = 0; contiguous && i < TILE_STRIP; ++i) vstore16(x[i], 0, at + i * along);
  for (int s = 0; !contiguous && s < min(systems, LANES); ++s) {
    for (int i = 0; i < TILE_STRIP; ++i) at[i * along + s * across] = ((double*)&x[i])[s];
  }
}

// Does this work-item's piece of the strip to the right of `corner`, or of the one below it.
INLINE void solve_piece(Block lu, global double* corner, long ld, int left, bool below) {
  Block factors;
  for (int i = 0; i < TILE_STRIP; ++i) {
    for (int p = 0; p < i; ++p) factors[i][p] = below ? lu[p][i] : lu[i][p];
    factors[i][i] = below ? 1 / lu[i][i] : 1;
  }
  const int start = TILE_STRIP + get_group_id(0) * TILE_X;
  for (int s = start; s < min(start + TILE_X, left); s += LANES) {
    substitute(factors, corner + s * (below ? ld : 1), below ? 1 : ld, below ? ld : 1, left - s);
  }
}

// Past the matrix's edge, the block is the identity.
INLINE void load(Block block, global const double* corner, long ld, int left) {
  for (int i = 0; i < TILE_STRIP; ++i) {
    for (int j = 0; j < TILE_STRIP; ++j) block[i][j] = i < left && j < left ? corner[i * ld + j] : i == j;
  }
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void factor_strips(global double* a, int n, long ld, int first, global double* diagonals) {
  const int left = n - first;
  a += first * ld + first;
  Block lu;
  load(lu, a, ld, left);
  // The last column has nothing below it, and a round that does nothing crashes the compiler of PoCL 6.
  for (int p = 0; p + 1 < TILE_STRIP; ++p) {
    const double inverse = 1 / lu[p][p];
    for (int i = p + 1; i < TILE_STRIP; ++i) {
      const double multiplier = lu[i][p] *= inverse;
      for (int j = p + 1; j < TILE_STRIP; ++j) lu[i][j] -= multiplier * lu[p][j];
    }
  }
  solve_piece(lu, a, ld, left, false);
  solve_piece(lu, a, ld, left, true);
  for (int i = 0; get_group_id(0) == 0 && i < min(TILE_STRIP, left); ++i) {
    for (int j = 0; j < TILE_STRIP; ++j) diagonals[(long)(first + i) * TILE_STRIP + j] = lu[i][j];
  }
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void solve_rows(global double* a, int n, long ld, int first) {
  a += first * ld + first;
  Block lu;
  load(lu, a, ld, n - first);
  solve_piece(lu, a, ld, n - first, false);
}
