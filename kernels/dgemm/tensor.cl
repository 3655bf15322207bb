// The multiply-adds move to the fp64 tensor cores, where one instruction does a small matrix product for a
// whole warp. To keep them fed, slabs of A and B stream into a ring of buffers in local memory by
// asynchronous copies, several slabs ahead of the one in use.

#ifndef TILE_Y
#define TILE_Y (SHARE >= 8192 ? 128 : SHARE >= 2048 ? 64 : 32)
#endif
#ifndef TILE_X
#define TILE_X (SHARE >= 16384 ? 128 : SHARE >= 4096 ? 64 : 32)
#endif
#ifndef WARP_Y  // the part of the tile that one warp computes
#define WARP_Y (SHARE >= 16384 ? 64 : SHARE >= 4096 ? 32 : 16)
#endif
#ifndef WARP_X
#define WARP_X (SHARE >= 2048 ? 32 : 16)
#endif
#ifndef DEPTH
#define DEPTH 16  // of a slab, along k
#endif
#ifndef STAGES
#define STAGES 4
#endif
#ifndef SNAKE
#define SNAKE 0
#endif
#define BLOCK_ROWS (WARP_Y / 8)
#define BLOCK_PAIRS (WARP_X / 8)
#include "common/ptx.cl"
#include "dgemm/blocks.cl"

#define ITEMS (32 * (TILE_Y / WARP_Y) * (TILE_X / WARP_X))
#define STEPS (DEPTH / MMA_K)

// A slab lies in local memory as it does in global memory. With four spare elements on each row, the 4×4
// elements that half a warp reads fall in different banks either way round.
#define A_ROWS (TRANS_A ? DEPTH : TILE_Y)
#define A_COLUMNS (TRANS_A ? TILE_Y : DEPTH)
#define B_ROWS (TRANS_B ? TILE_X : DEPTH)
#define B_COLUMNS (TRANS_B ? DEPTH : TILE_X)
#define PITCH(columns) ((columns) + 4)
#define A_INDEX(i, p) (TRANS_A ? (p) * PITCH(A_COLUMNS) + (i) : (i) * PITCH(A_COLUMNS) + (p))
#define B_INDEX(p, j) (TRANS_B ? (j) * PITCH(B_COLUMNS) + (p) : (p) * PITCH(B_COLUMNS) + (j))

// Starts part `part` of STEPS of this work-item's copies for one slab. Past the matrix's edge they write 0.
INLINE void fetch(local double* slab, global const double* corner, long ld, int rows, int columns, int rows_left,
                  int columns_left, int part) {
  const int width = ALIGNED ? 2 : 1;
  const int row_step = ITEMS * width / columns;
  const int row = (uint)get_local_id(0) * width / columns;
  const int column = (uint)get_local_id(0) * width % columns;
  const int count = clamp(columns_left - column, 0, width);
  UNROLLED for (int i = 0; i < rows / row_step; ++i) {
    if (i * STEPS / (rows / row_step) != part) continue;
    local double* to = slab + (row + i * row_step) * PITCH(columns) + column;
    global const double* from = corner + (row * ld + column) + i * row_step * ld;
    if (ALIGNED) {
      copy_pair_async(to, from, i * row_step < rows_left - row ? count : 0);
    } else {
      copy_one_async(to, from, i * row_step < rows_left - row ? count : 0);
    }
  }
}

// This work-item's share of one step's operands, laid out as `mma` takes them.
typedef struct {
  double a[WARP_Y / 16][MMA_K / 2];
  double b[WARP_X / 8][MMA_K / 4];
} Fragments;

INLINE void read_fragments(Fragments* into, local const double* a, local const double* b, int step) {
  UNROLLED for (int j = 0; j < WARP_X / 8; ++j) UNROLLED for (int e = 0; e < MMA_K / 4; ++e) {
    into->b[j][e] = b[B_INDEX(step * MMA_K + 4 * e, 8 * j)];
  }
  UNROLLED for (int i = 0; i < WARP_Y / 16; ++i) UNROLLED for (int e = 0; e < MMA_K / 2; ++e) {
    into->a[i][e] = a[A_INDEX(16 * i + 8 * (e % 2), step * MMA_K + 4 * (e / 2))];
  }
}

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void dgemm(DGEMM_PARAMETERS) {
  local double a_slabs[STAGES][A_ROWS * PITCH(A_COLUMNS)] __attribute__((aligned(16)));
  local double b_slabs[STAGES][B_ROWS * PITCH(B_COLUMNS)] __attribute__((aligned(16)));
  MMA_SCRATCH(ITEMS);
  const int2 tile = tile_of_group();
  const int top = tile.y * TILE_Y;
  const int left = tile.x * TILE_X;
  const int id = get_local_id(0);
  const int warp_top = id / 32 / (TILE_X / WARP_X) * WARP_Y;
  const int warp_left = id / 32 % (TILE_X / WARP_X) * WARP_X;
  const int g = id % 32 / 4;
  const int t = id % 4;

#define FETCH(stage, p, part)                                                                     \
  fetch(a_slabs[stage], &A(top, p), lda, A_ROWS, A_COLUMNS, TRANS_A ? k - (p) : m - top,          \
        TRANS_A ? m - top : k - (p), part);                                                       \
  fetch(b_slabs[stage], &B(p, left), ldb, B_ROWS, B_COLUMNS, TRANS_B ? n - left : k - (p),        \
        TRANS_B ? k - (p) : n - left, part)
#define READ(stage, step)                                                            \
  read_fragments(&fragments[(step) % 2], a_slabs[stage] + A_INDEX(warp_top + g, t), \
                 b_slabs[stage] + B_INDEX(t, warp_left + g), step)

  UNROLLED for (int stage = 0; stage < STAGES - 1; ++stage) {
    UNROLLED for (int part = 0; part < STEPS; ++part) {
      FETCH(stage, stage * DEPTH, part);
    }
    COMMIT_COPIES();
  }

  double d[WARP_Y / 16][WARP_X / 8][4];
  UNROLLED for (int i = 0; i < WARP_Y / 16; ++i) UNROLLED for (int j = 0; j < WARP_X / 8; ++j) {
    d[i][j][0] = d[i][j][1] = d[i][j][2] = d[i][j][3] = 0;
  }
  Fragments fragments[2];
  AWAIT_COPIES(STAGES - 2);
  barrier(CLK_LOCAL_MEM_FENCE);
  READ(0, 0);

  int reading = 0;
  int filling = STAGES - 1;
  for (int p = 0; p < k; p += DEPTH) {
    UNROLLED for (int step = 0; step < STEPS; ++step) {
      FETCH(filling, p + (STAGES - 1) * DEPTH, step);
      // The last fragments of this slab are in registers already, so its buffer is free after the barrier,
      // and the tensor cores have work while the first fragments of the next slab arrive.
      if (step == STEPS - 1) {
        COMMIT_COPIES();
        AWAIT_COPIES(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        filling = reading;
        reading = reading == STAGES - 1 ? 0 : reading + 1;
      }
      READ(reading, (step + 1) % STEPS);
      UNROLLED for (int i = 0; i < WARP_Y / 16; ++i) UNROLLED for (int jj = 0; jj < WARP_X / 8; ++jj) {
        const int j = SNAKE && i % 2 ? WARP_X / 8 - 1 - jj : jj;
        mma(d[i][j], fragments[step % 2].a[i], fragments[step % 2].b[j], mma_scratch);
      }
    }
  }
  AWAIT_COPIES(0);

  double2 sums[BLOCK_ROWS][BLOCK_PAIRS];
  UNROLLED for (int i = 0; i < BLOCK_ROWS; ++i) UNROLLED for (int j = 0; j < BLOCK_PAIRS; ++j) {
    sums[i][j] = (double2)(d[i / 2][j][i % 2 * 2], d[i / 2][j][i % 2 * 2 + 1]);
  }
  const int row = top + warp_top + g;
  const int column = left + warp_left + 2 * t;
  write_block(sums, alpha, beta, &C(row, column), ldc, 8, 8, m - row, n - column);
}
