// The main loop of register.cl once more, for slabs that touch no edge of the matrices. A GPU can start a
// multiply-add of floats in every cycle, so there any other instruction takes the place of one. This loop
// tests nothing, and moves two pointers on where that one works out addresses.
#include "dgemm/slabs.cl"

// A work-item's first vector in the slab at `corner`.
INLINE global const Real* first_source(global const Real* corner, long ld, int side, bool k_along_rows) {
  const int2 at = place_of(0, side, k_along_rows);
  return corner + (k_along_rows ? at.x * ld + at.y : at.y * ld + at.x);
}

// Fetches a whole slab, and returns `source` for the next.
INLINE global const Real* fetch_whole(Vector* held, global const Real* source, long ld, int side,
                                      bool k_along_rows) {
  const int rows_in_round = WIDTH * ITEMS / (k_along_rows ? DEPTH : side);
  FOR_EACH_HELD(i, side) held[i] = load_vector(source + i * rows_in_round * ld, WIDTH);
  return source + (k_along_rows ? DEPTH : DEPTH * ld);
}

// Adds the products of `slabs` slabs to `sums`, and reads two slabs beyond them. `a` and `b` point at the
// tile's corners.
INLINE void inner_loop(Vector sums[BLOCK_ROWS][BLOCK_VECTORS], int slabs, global const Real* a, long lda,
                       global const Real* b, long ldb, local Real a_slabs[2][DEPTH * PITCH(TILE_Y)],
                       local Real b_slabs[2][DEPTH * PITCH(TILE_X)], uint x, uint y) {
  a = first_source(a, lda, TILE_Y, !TRANS_A);
  b = first_source(b, ldb, TILE_X, TRANS_B);
  uint buffer = 0;
#define A_SLAB a_slabs[buffer]
#define B_SLAB b_slabs[buffer]

  Vector a_held[HELD(TILE_Y)];
  Vector b_held[HELD(TILE_X)];
  Vector a_values[2][BLOCK_ROWS / WIDTH];
  Vector b_values[2][BLOCK_VECTORS];
#define FETCH_NEXT()                                 \
  a = fetch_whole(a_held, a, lda, TILE_Y, !TRANS_A); \
  b = fetch_whole(b_held, b, ldb, TILE_X, TRANS_B)
// Loads start as soon as their registers are free, a whole round of the loop before their use. Within one
// round, a compiler would move them close to that use to save registers.
#define STASH_AND_FETCH()                  \
  stash(a_held, A_SLAB, TILE_Y, !TRANS_A); \
  stash(b_held, B_SLAB, TILE_X, TRANS_B);  \
  FETCH_NEXT();                            \
  barrier(CLK_LOCAL_MEM_FENCE)
#define READ_STEP(q)                                                                                      \
  read_vectors(a_values[(q) % 2], BLOCK_ROWS / WIDTH, A_SLAB + BLOCK_ROWS * y + (q) * PITCH(TILE_Y), WIDTH); \
  read_vectors(b_values[(q) % 2], BLOCK_VECTORS, B_SLAB + WIDTH * x + (q) * PITCH(TILE_X), WIDTH * ITEMS_X)

  FETCH_NEXT();
  STASH_AND_FETCH();
  READ_STEP(0);
#pragma unroll 1
  for (; slabs > 0; --slabs) {
    UNROLLED for (int q = 0; q < DEPTH; ++q) {
      if (q == DEPTH - 1) {
        buffer ^= 1;
        STASH_AND_FETCH();
      }
      READ_STEP((q + 1) % DEPTH);
      multiply(sums, a_values[q % 2], b_values[q % 2]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
