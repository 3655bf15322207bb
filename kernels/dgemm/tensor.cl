// The multiply-adds move to the fp64 tensor cores, where one instruction does a small matrix product for a
// whole warp. To keep them fed, slabs of A and B stream into a ring of buffers in local memory by
// asynchronous copies, several slabs ahead of the one in use.

// NVIDIA states 48 KiB of local memory whatever a card will take, so only a refusal tells. The first choice
// needs up to 128 KiB, the second 32 and the third 16.
#define TILE_CHOICE FIRST_CHOICE
#define AREA BY_CHOICE(SHARE, SHARE < 4096 ? SHARE : 4096, 1024)  // of a tile
#define LONG_SIDE (AREA >= 8192 ? 128 : AREA >= 2048 ? 64 : 32)
#define SHORT_SIDE (AREA >= 16384 ? 128 : AREA >= 4096 ? 64 : 32)
#ifndef TILE_Y  // tunable: 32 64 128
#define TILE_Y (WIDE ? SHORT_SIDE : LONG_SIDE)
#endif
#ifndef TILE_X  // tunable: 32 64 128
#define TILE_X (WIDE ? LONG_SIDE : SHORT_SIDE)
#endif
// One warp computes WARP_Y × WARP_X elements of the tile.
#ifndef WARP_Y  // tunable: 16 32 64
#define WARP_Y (AREA >= 16384 && ALIGNED ? 64 : AREA >= 4096 ? 32 : 16)
#endif
#ifndef WARP_X  // tunable: 16 32 64
#define WARP_X (AREA >= 16384 && !ALIGNED ? 64 : AREA >= 2048 ? 32 : 16)
#endif
#ifndef DEPTH  // tunable: 16 32
#define DEPTH 16  // of a slab, along k
#endif
#ifndef STAGES  // tunable: 2 3 4 5
#define STAGES BY_CHOICE(4, 2, 2)  // buffers in the ring
#endif
#ifndef MMA_K  // tunable: 4 8 16
#define MMA_K (ALIGNED ? 8 : 4)  // the deeper instruction needs registers that narrow copies use up
#endif
#define BLOCK_ROWS (WARP_Y / 8)
#define BLOCK_PAIRS (WARP_X / 8)
#include "common/ptx.cl"
#include "dgemm/blocks.cl"
#include "dgemm/split.cl"

#define ITEMS (32 * (TILE_Y / WARP_Y) * (TILE_X / WARP_X))
#define STEPS (DEPTH / MMA_K)

// A slab lies in local memory as it does in global memory, but each row has its groups of four elements in
// an order of its own. The 4×4 elements that half a warp reads then fall in different banks, either way round.
// Padding the rows would do that too, but copies into rows that are not aligned to 128 bytes are slower.
#define A_ROWS (TRANS_A ? DEPTH : TILE_Y)
#define A_COLUMNS (TRANS_A ? TILE_Y : DEPTH)
#define B_ROWS (TRANS_B ? TILE_X : DEPTH)
#define B_COLUMNS (TRANS_B ? DEPTH : TILE_X)
#define INDEX(row, column, columns) ((row) * (columns) + ((column) ^ ((row) % 4 * 4)))
#define A_INDEX(i, p) (TRANS_A ? INDEX(p, i, A_COLUMNS) : INDEX(i, p, A_COLUMNS))
#define B_INDEX(p, j) (TRANS_B ? INDEX(j, p, B_COLUMNS) : INDEX(p, j, B_COLUMNS))

// The work-items copy a slab in rounds. A round takes whole rows and the slab whole rounds, and `moved` can
// step over one row or an even number.
#define ROUND (ITEMS * (ALIGNED ? 2 : 1))
#define WHOLE_ROUNDS(rows, columns)                             \
  (ROUND % (columns) == 0 && (rows) * (columns) % ROUND == 0 && \
   (ROUND == (columns) || ROUND / (columns) % 2 == 0))

#if WARP_Y < 16 || WARP_Y > 128 || WARP_Y % 16 != 0
#error "WARP_Y must be a multiple of 16, the height of one product, up to 128"
#elif WARP_X < 8 || WARP_X > 128 || WARP_X % (TRANS_B || WARP_X == 8 ? 8 : 16) != 0
#error "WARP_X must be 8 or a multiple of 16 (of 8 where B is transposed), up to 128"
#elif TILE_Y < 16 || TILE_Y > 512 || TILE_Y % WARP_Y != 0
#error "TILE_Y must be a multiple of WARP_Y, up to 512"
#elif TILE_X < 16 || TILE_X > 512 || TILE_X % WARP_X != 0
#error "TILE_X must be a multiple of WARP_X, from 16 to 512"
#elif MMA_K < 4 || DEPTH < 8 || DEPTH > 128 || DEPTH % (2 * MMA_K) != 0
#error "DEPTH must be a multiple of 2 * MMA_K, up to 128: two sets of fragments take turns"
#elif STAGES < 2 || STAGES > 16
#error "STAGES must be from 2 to 16: one buffer fills while another is read"
#elif A_COLUMNS % 16 != 0 || B_COLUMNS % 16 != 0
#error "DEPTH and TILE_X must be multiples of 16 where they run along a row, which is reordered in sixteens"
#elif !WHOLE_ROUNDS(A_ROWS, A_COLUMNS) || !WHOLE_ROUNDS(B_ROWS, B_COLUMNS)
#error "the warps cannot share DEPTH x TILE_Y and DEPTH x TILE_X elements evenly, by single rows or row pairs"
#endif

// The index of the sum of two positions that have no bits in common, from the index of each. Where `step` is a
// constant, all but two of its bits become part of an instruction.
INLINE uint moved(uint index, uint step) { return (index ^ (step & 12)) + (step & ~12u); }

// Registers are short, and an address within a slab nearly always fits in one.
#if LONG_ROWS
typedef ulong Offset;
#else
typedef uint Offset;
#endif

// Starts part `part` of STEPS of this work-item's copies for one slab. Past the matrix's edge they write 0.
INLINE void fetch(Copies* copies, local double* slab, global const double* corner, long ld, int rows,
                  int columns, int rows_left, int columns_left, int part) {
  const int width = ALIGNED ? 2 : 1;
  const int row_step = ITEMS * width / columns;
  const int row = (uint)get_local_id(0) * width / columns;
  const int column = (uint)get_local_id(0) * width % columns;
  const int count = clamp(columns_left - column, 0, width);
  UNROLLED for (int i = 0; i < rows / row_step; ++i) {
    if (i * STEPS / (rows / row_step) != part) continue;
    local double* to = slab + moved(INDEX((uint)row, column, columns), INDEX(i * row_step, 0, columns));
    const Offset bytes = (row * (Offset)ld + column + i * row_step * (Offset)ld) * (Offset)sizeof(double);
    global const double* from = (global const double*)((global const char*)corner + bytes);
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

INLINE void read_fragments(Fragments* into, local const double* a, uint a_first, local const double* b,
                           uint b_first, int step) {
  UNROLLED for (int j = 0; j < WARP_X / 8; ++j) UNROLLED for (int e = 0; e < MMA_K / 4; ++e) {
    into->b[j][e] = b[moved(b_first, B_INDEX(step * MMA_K + 4 * e, 8 * j))];
  }
  UNROLLED for (int i = 0; i < WARP_Y / 16; ++i) UNROLLED for (int e = 0; e < MMA_K / 2; ++e) {
    into->a[i][e] = a[moved(a_first, A_INDEX(16 * i + 8 * (e % 2), step * MMA_K + 4 * (e / 2)))];
  }
}

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void dgemm(DGEMM_PARAMETERS SPLIT_PARAMETERS) {
  local double a_slabs[STAGES][A_ROWS * A_COLUMNS] __attribute__((aligned(128)));
  local double b_slabs[STAGES][B_ROWS * B_COLUMNS] __attribute__((aligned(128)));
  MMA_SCRATCH(ITEMS);
  COPIES_IN_FLIGHT(STAGES * DEPTH * (TILE_Y + TILE_X) / ITEMS);
  TAKE_WORK(tile);
  const int top = tile.y * TILE_Y;
  const int left = tile.x * TILE_X;
  const uint id = get_local_id(0);
  const int warp_top = id / 32 / (TILE_X / WARP_X) * WARP_Y;
  const int warp_left = id / 32 % (TILE_X / WARP_X) * WARP_X;
  const int g = id % 32 / 4;  // a lane's place in the matrices of `mma`
  const int t = id % 4;

#define FETCH(stage, p, part)                                                                     \
  fetch(copies, a_slabs[stage], &A(top, p), lda, A_ROWS, A_COLUMNS, TRANS_A ? k - (p) : m - top,  \
        TRANS_A ? m - top : k - (p), part);                                                       \
  fetch(copies, b_slabs[stage], &B(p, left), ldb, B_ROWS, B_COLUMNS,                              \
        TRANS_B ? n - left : k - (p), TRANS_B ? k - (p) : n - left, part)
#define READ(stage, step)                                                            \
  read_fragments(&fragments[(step) % 2], a_slabs[stage], A_INDEX(warp_top + g, t),   \
                 b_slabs[stage], B_INDEX(t, warp_left + g), step)

  UNROLLED for (int stage = 0; stage < STAGES - 1; ++stage) {
    UNROLLED for (int part = 0; part < STEPS; ++part) {
      FETCH(stage, stage * DEPTH, part);
    }
    COMMIT_COPIES();
  }

  // C will be needed at the end, when there is no other work to hide the wait for it.
  for (int line = id; beta != 0 && line < TILE_Y * TILE_X / 16; line += ITEMS) {
    const int i = top + line / (TILE_X / 16), j = left + line % (TILE_X / 16) * 16;
    if (i < m && j < n) prefetch_line(&C(i, j));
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
      UNROLLED for (int i = 0; i < WARP_Y / 16; ++i) UNROLLED for (int j = 0; j < WARP_X / 8; ++j) {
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
  DIVERT_PART(top, left);
  write_block(sums, alpha, beta, &C(row, column), ldc, 8, 8, m - row, n - column);
}
