// No load is waited for. Local memory has two buffers, so the next slabs of A and B are on their way while the
// present ones are multiplied. Registers have two as well, for the operands of the next step along k.

#define TILE_CHOICE (FITS(1, 128, 32768) ? 1 : FITS(2, 64, 16384) ? 2 : 3)
#define LONG_SIDE BY_CHOICE(SHARE >= 8192 ? 128 : SHARE >= 2048 ? 64 : 32, 64, 32)
#define SHORT_SIDE (TILE_CHOICE == 1 && SHARE >= 4096 ? 64 : 32)
// With so little to do, a unit is waiting rather than working. Blocks of 2×2 spread it over more work-items.
#define TINY (TILE_CHOICE == 1 && SHARE < 1024)
// Deep slabs halve the barriers. The largest tile's then take 49 KB, which Hopper allows though it states 48.
// Turning a deep slab round meets bank conflicts, and with two to turn they cost more than is saved.
#define DEEP (TILE_CHOICE == 1 && SHARE >= 8192 && DEVICE_NVIDIA_SM == 90 && ALIGNED && (TRANS_A || !TRANS_B))
#ifndef TILE_Y  // tunable: 16 32 64 128 256
#define TILE_Y (TINY ? 16 : TILE_CHOICE == 1 && WIDE ? SHORT_SIDE : LONG_SIDE)
#endif
#ifndef TILE_X  // tunable: 32 64 128 256
#define TILE_X (TILE_CHOICE == 1 && WIDE ? LONG_SIDE : SHORT_SIDE)
#endif
#ifndef DEPTH  // tunable: 2 4 8 16 32
#define DEPTH (DEEP || TINY ? 16 : 8)  // of a slab, along k
#endif
#ifndef BLOCK_ROWS  // tunable: 2 4 8 16
#define BLOCK_ROWS (TILE_Y >= 64 || TILE_CHOICE == 3 ? 8 : TINY ? 2 : 4)
#endif
#ifndef BLOCK_PAIRS  // tunable: 1 2 4 8
#define BLOCK_PAIRS (TILE_X >= 64 ? 4 : TINY ? 1 : 2)
#endif
#ifndef LOOPS  // tunable: 1 2
#define LOOPS 1  // 2 puts the loop of inner_loop.cl ahead of the one below
#endif
#include "dgemm/inner_loop.cl"  // and with it slabs.cl
#include "dgemm/split.cl"

#if LOOPS != 1 && LOOPS != 2
#error "LOOPS must be 1 or 2"
#endif

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void GEMM(GEMM_PARAMETERS SPLIT_PARAMETERS) {
  local Real a_slabs[2][DEPTH * PITCH(TILE_Y)] __attribute__((aligned(16)));
  local Real b_slabs[2][DEPTH * PITCH(TILE_X)] __attribute__((aligned(16)));
  TAKE_WORK(tile);
  const int top = tile.y * TILE_Y;
  const int left = tile.x * TILE_X;
  const int id = get_local_id(0);
  const int x = PLACE_X(id);
  const int y = PLACE_Y(id);

  Vector sums[BLOCK_ROWS][BLOCK_VECTORS];
  UNROLLED for (int i = 0; i < BLOCK_ROWS; ++i) UNROLLED for (int j = 0; j < BLOCK_VECTORS; ++j) sums[i][j] = 0;

  Vector a_held[HELD(TILE_Y)];
  Vector b_held[HELD(TILE_X)];
  Vector a_values[2][BLOCK_ROWS / WIDTH];
  Vector b_values[2][BLOCK_VECTORS];
#define FETCH(p)                                                         \
  fetch(a_held, &A(top, p), lda, TILE_Y, !TRANS_A, m - top, k - (p));    \
  fetch(b_held, &B(p, left), ldb, TILE_X, TRANS_B, n - left, k - (p))
#define STASH(buffer)                                \
  stash(a_held, a_slabs[buffer], TILE_Y, !TRANS_A);  \
  stash(b_held, b_slabs[buffer], TILE_X, TRANS_B);   \
  barrier(CLK_LOCAL_MEM_FENCE)
#define READ(buffer, q)                                                                                        \
  read_vectors(a_values[(q) % 2], BLOCK_ROWS / WIDTH, a_slabs[buffer] + (q) * PITCH(TILE_Y) + BLOCK_ROWS * y, \
               WIDTH);                                                                                         \
  read_vectors(b_values[(q) % 2], BLOCK_VECTORS, b_slabs[buffer] + (q) * PITCH(TILE_X) + WIDTH * x,            \
               WIDTH * ITEMS_X)

  int p = 0;
#if LOOPS == 2
  const int slabs = k / DEPTH - 2;
  if (slabs > 0 && top + TILE_Y <= m && left + TILE_X <= n) {
    inner_loop(sums, slabs, &A(top, 0), lda, &B(0, left), ldb, a_slabs, b_slabs, x, y);
    p = slabs * DEPTH;
  }
#endif

  FETCH(p);
  STASH(0);
  READ(0, 0);
  for (int buffer = 0; p < k; p += DEPTH) {
    FETCH(p + DEPTH);
    UNROLLED for (int q = 0; q < DEPTH; ++q) {
      // The values for step q + 1 are read while those for step q are multiplied.
      if (q == DEPTH - 1) {
        buffer ^= 1;
        STASH(buffer);
      }
      READ(buffer, (q + 1) % DEPTH);
      multiply(sums, a_values[q % 2], b_values[q % 2]);
    }
  }

  const int row = top + BLOCK_ROWS * y;
  const int column = left + WIDTH * x;
  DIVERT_PART(top, left);
  write_block(sums, alpha, beta, &C(row, column), ldc, 1, WIDTH * ITEMS_X, m - row, n - column);
}
