// Writes a tile whose rows in C are not aligned for vectors. A work-item's own elements would go one at a time, and
// each store of a warp would fill only a part of every sector that it touches, which GPUs do slowly. So the tile
// passes through local memory, one row of every block at a time, and neighbouring work-items store neighbouring
// elements. The stage is the buffers of B, each a BSlab, which hold DEPTH rows apiece.
#include "dgemm/split.cl"

#define STAGED_ROWS (TILE_Y / BLOCK_ROWS)
#define STAGED_EACH (STAGED_ROWS * TILE_X / ITEMS)  // the elements that a work-item stores in a round

// Whether `write_staged` pays, and can work, with this many buffers.
#define SHOULD_STAGE(buffers) (!ALIGNED && !DEVICE_CPU && ITEMS % TILE_X == 0 && STAGED_ROWS <= (buffers) * DEPTH)

INLINE local Real* staged_row(local BSlab* stage, uint row) { return stage[row / DEPTH] + row % DEPTH * TILE_X; }

// Takes the arguments of `write_to`. The whole work-group calls it, and `stage` may still be in use.
INLINE void write_staged(local BSlab* stage, Target to, Vector sums[BLOCK_ROWS][BLOCK_VECTORS], uint row, int column,
                         int row_step, int column_step) {
  // Of every `row_step` · BLOCK_ROWS rows of the tile, `row_step` are in the stage together.
  const int span = row_step * BLOCK_ROWS;
  local Real* own = staged_row(stage, row / span * row_step + row % span) + column;
  const uint id = get_local_id(0);
  const int x = id % TILE_X;
  UNROLLED for (int i = 0; i < BLOCK_ROWS; ++i) {
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int j = 0; j < BLOCK_VECTORS; ++j) *(local Vector*)(own + j * column_step) = to.alpha * sums[i][j];
    barrier(CLK_LOCAL_MEM_FENCE);

    // Loads that come before any store can overlap.
    Real values[STAGED_EACH];
    int rows[STAGED_EACH];
    UNROLLED for (int e = 0; e < STAGED_EACH; ++e) {
      const uint staged = id / TILE_X + e * (ITEMS / TILE_X);
      rows[e] = staged / row_step * span + staged % row_step + i * row_step;
      values[e] = staged_row(stage, staged)[x];
    }
    const int rows_left = x < to.columns ? to.rows : 0;
    if (to.beta != 0) UNROLLED for (int e = 0; e < STAGED_EACH; ++e) {
      if (rows[e] < rows_left) values[e] += to.beta * widened(load_vector(to.corner + rows[e] * to.ld + x, 1)).x;
    }
    UNROLLED for (int e = 0; e < STAGED_EACH; ++e) {
      if (rows[e] < rows_left) store_vector(narrowed((Vector)values[e]), to.corner + rows[e] * to.ld + x, 1);
    }
  }
}
