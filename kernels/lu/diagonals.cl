// Moves the factors of the diagonal blocks, which factor_strips set aside, to their places in the matrix.
#include "lu/tiles.cl"

kernel void place_diagonals(global double* a, int n, long ld, global const double* diagonals) {
  const int row = get_global_id(1);
  const int within = get_global_id(0);
  const int column = row - row % TILE_STRIP + within;
  if (row >= n || within >= TILE_STRIP || column >= n) return;
  a[row * ld + column] = diagonals[(long)row * TILE_STRIP + within];
}
