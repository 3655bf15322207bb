// No load is waited for. Local memory has two buffers, so the next slabs of A and B are on their way while the
// present ones are multiplied. Registers have two as well, for the operands of the next step along k.
//
//     global memory --fetch--> held --stash--> slabs[2] --read--> values[2] --multiply--> sums

#include "dgemm/register_sizes.cl"
#ifndef TILE_Y  // tunable: 16 32 64 128 256
#define TILE_Y USUAL_TILE_Y
#endif
#ifndef TILE_X  // tunable: 32 64 128 256
#define TILE_X USUAL_TILE_X
#endif
#ifndef DEPTH  // tunable: 2 4 8 16 32
#define DEPTH USUAL_DEPTH  // of a slab, along k
#endif
#ifndef BLOCK_ROWS  // tunable: 2 4 8 16
#define BLOCK_ROWS USUAL_BLOCK_ROWS  // one work-item's rows
#endif
#ifndef BLOCK_PAIRS  // tunable: 1 2 4 8
#define BLOCK_PAIRS USUAL_BLOCK_PAIRS  // and its pairs of columns
#endif
#ifndef LOOPS  // tunable: 1 2 3
#define LOOPS USUAL_LOOPS  // the way through k: see feed.cl
#endif
#include "dgemm/feed.cl"
#include "dgemm/odd_rows.cl"

// A work-item's operands for one step along k.
typedef struct {
  Vector a[BLOCK_ROWS / WIDTH], b[BLOCK_VECTORS];
} Values;

INLINE void read_step(Values* into, local const Real* a_slab, local const Real* b_slab, int q) {
  const uint id = get_local_id(0);
  read_vectors(into->a, BLOCK_ROWS / WIDTH, a_slab + BLOCK_ROWS * PLACE_Y(id) + q * PITCH(TILE_Y), WIDTH);
  read_vectors(into->b, BLOCK_VECTORS, b_slab + WIDTH * PLACE_X(id) + q * PITCH(TILE_X), WIDTH * ITEMS_X);
}

// Multiplies the slabs in `buffer`, and returns the buffer that holds the next. feed.cl explains `whole`.
INLINE uint multiply_slabs(Vector sums[BLOCK_ROWS][BLOCK_VECTORS], Values values[2], Feed* feed, local ASlab* a_slabs,
                           local BSlab* b_slabs, uint buffer, bool whole) {
  UNROLLED for (int q = 0; q < DEPTH; ++q) {
    // The values for step q + 1 are read while those for step q are multiplied.
    if (q == DEPTH - 1) {
      buffer ^= 1;
      deliver(feed, a_slabs[buffer], b_slabs[buffer], whole);
    }
    read_step(&values[(q + 1) % 2], a_slabs[buffer], b_slabs[buffer], (q + 1) % DEPTH);
    multiply(sums, values[q % 2].a, values[q % 2].b);
  }
  return buffer;
}

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void GEMM(GEMM_PARAMETERS SPLIT_PARAMETERS) {
  local ASlab a_slabs[2] __attribute__((aligned(16)));
  local BSlab b_slabs[2] __attribute__((aligned(16)));
  if (IS_NOT_NEEDED) return;
  const Assignment own = assignment_of(WAVES, m, n, k);

  Vector sums[BLOCK_ROWS][BLOCK_VECTORS];
  UNROLLED for (int i = 0; i < BLOCK_ROWS; ++i) UNROLLED for (int j = 0; j < BLOCK_VECTORS; ++j) sums[i][j] = 0;

  Feed feed;
  Values values[2];
  start_feed(&feed, &A(own.top, own.first), lda, m - own.top, &B(own.first, own.left), ldb, n - own.left, own.depth);
  deliver(&feed, a_slabs[0], b_slabs[0], false);
  read_step(&values[0], a_slabs[0], b_slabs[0], 0);
  uint buffer = 0;
#if LOOPS == 1
  for (int p = 0; p < own.depth; p += DEPTH) {
    const int next = own.first + p + DEPTH;
    fetch_tested(&feed, &A(own.top, next), &B(next, own.left), own.depth - (p + DEPTH));
    buffer = multiply_slabs(sums, values, &feed, a_slabs, b_slabs, buffer, false);
  }
#else
  if (LOOPS == 3 && m - own.top >= TILE_Y && n - own.left >= TILE_X) {
#pragma unroll 1
    while (feed.slabs_left > 1) buffer = multiply_slabs(sums, values, &feed, a_slabs, b_slabs, buffer, true);
  }
#pragma unroll 1
  while (feed.slabs_left >= 0) buffer = multiply_slabs(sums, values, &feed, a_slabs, b_slabs, buffer, false);
#endif

  const uint id = get_local_id(0);
  const int row = BLOCK_ROWS * PLACE_Y(id), column = WIDTH * PLACE_X(id);
  const Target to = target_of(WAVES, (Target){alpha, beta, &C(own.top, own.left), ldc, m - own.top, n - own.left});
#if SHOULD_STAGE(2)
  write_staged(b_slabs, to, sums, row, column, 1, WIDTH * ITEMS_X);
#else
  write_to(to, sums, row, column, 1, WIDTH * ITEMS_X);
#endif
}
