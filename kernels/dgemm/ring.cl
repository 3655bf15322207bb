// The tensor cores' main loop, for dgemm/tensor.cl and lu/flow.cl. The including file defines the tile
// (TILE_Y, TILE_X), a warp's part of it (WARP_Y, WARP_X), DEPTH, STAGES and MMA_K.
#define BLOCK_ROWS (WARP_Y / 8)
#define BLOCK_PAIRS (WARP_X / 8)
#include "common/ptx.cl"
#include "dgemm/blocks.cl"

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
#include "dgemm/ring_limits.cl"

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
// With ALIGNED they move whole pairs, so a row that runs along k must have an even length.
INLINE void fetch(Copies* copies, local double* slab, global const double* corner, long ld, int rows,
                  int columns, int rows_left, int columns_left, int part) {
  const int width = ALIGNED ? 2 : 1;
  const int row_step = ITEMS * width / columns;
  const int row = (uint)get_local_id(0) * width / columns;
  const int column = (uint)get_local_id(0) * width % columns;
  const bool in_row = column < columns_left;
  UNROLLED for (int i = 0; i < rows / row_step; ++i) {
    if (i * STEPS / (rows / row_step) != part) continue;
    // This is `moved` on a pointer. On an index, NVIDIA's compiler spends a register on each copy.
    const int step = INDEX(i * row_step, 0, columns);
    local double* to = slab + (INDEX((uint)row, column, columns) ^ (step & 12)) + (step & ~12);
    const Offset bytes = (row * (Offset)ld + column + i * row_step * (Offset)ld) * (Offset)sizeof(double);
    global const double* from = (global const double*)((global const char*)corner + bytes);
    const bool inside = in_row & (i * row_step < rows_left - row);
    if (ALIGNED) {
      copy_pair_async(to, from, inside);
    } else {
      copy_one_async(to, from, inside);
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

// A lane's elements of its warp's part of the tile, in the 16×8 matrices of `mma`.
typedef double Sums[WARP_Y / 16][WARP_X / 8][4];
#define FOR_EACH_PRODUCT(i, j) \
  UNROLLED for (int i = 0; i < WARP_Y / 16; ++i) UNROLLED for (int j = 0; j < WARP_X / 8; ++j)

// Where that part lies, and the lane's place in those matrices.
#define WARP_TOP ((int)((uint)get_local_id(0) / 32 / (TILE_X / WARP_X) * WARP_Y))
#define WARP_LEFT ((int)((uint)get_local_id(0) / 32 % (TILE_X / WARP_X) * WARP_X))
#define LANE_G ((int)((uint)get_local_id(0) % 32 / 4))
#define LANE_T ((int)((uint)get_local_id(0) % 4))

typedef double ASlab[A_ROWS * A_COLUMNS];
typedef double BSlab[B_ROWS * B_COLUMNS];
#define RING_COPIES (STAGES * DEPTH * (TILE_Y + TILE_X) / ITEMS)  // the doubles that a work-item may have in flight

// The operands of one tile: `a` and `b` point at its corners, and it has `rows` and `columns` inside C.
typedef struct {
  global const double *a, *b;
  long lda, ldb;
  int rows, columns, k;
} Operands;

// Starts part `part` of the copies of both slabs that begin at `p` along k.
INLINE void fetch_both(Copies* copies, local double* a_slab, local double* b_slab, Operands of, int p, int part) {
  fetch(copies, a_slab, of.a + (TRANS_A ? p * of.lda : p), of.lda, A_ROWS, A_COLUMNS, TRANS_A ? of.k - p : of.rows,
        TRANS_A ? of.rows : of.k - p, part);
  fetch(copies, b_slab, of.b + (TRANS_B ? p : p * of.ldb), of.ldb, B_ROWS, B_COLUMNS,
        TRANS_B ? of.columns : of.k - p, TRANS_B ? of.k - p : of.columns, part);
}

INLINE void read_step(Fragments* into, local const double* a_slab, local const double* b_slab, int step) {
  read_fragments(into, a_slab, A_INDEX(WARP_TOP + LANE_G, LANE_T), b_slab, B_INDEX(LANE_T, WARP_LEFT + LANE_G), step);
}

// Starts the copies into all of the ring's buffers but one.
INLINE void start_ring(Operands of, local ASlab* a_slabs, local BSlab* b_slabs, Copies* copies) {
  UNROLLED for (int stage = 0; stage < STAGES - 1; ++stage) {
    UNROLLED for (int part = 0; part < STEPS; ++part) {
      fetch_both(copies, a_slabs[stage], b_slabs[stage], of, stage * DEPTH, part);
    }
    COMMIT_COPIES();
  }
}

// After `start_ring`, adds the product to `d`. The ring may be written again only after a barrier.
INLINE void run_ring(Sums d, Operands of, local ASlab* a_slabs, local BSlab* b_slabs, Copies* copies,
                     local double* mma_scratch) {
  Fragments fragments[2];
  AWAIT_COPIES(STAGES - 2);
  barrier(CLK_LOCAL_MEM_FENCE);
  read_step(&fragments[0], a_slabs[0], b_slabs[0], 0);

  int reading = 0;
  int filling = STAGES - 1;
  for (int p = 0; p < of.k; p += DEPTH) {
    UNROLLED for (int step = 0; step < STEPS; ++step) {
      fetch_both(copies, a_slabs[filling], b_slabs[filling], of, p + (STAGES - 1) * DEPTH, step);
      // The last fragments of this slab are in registers already, so its buffer is free after the barrier,
      // and the tensor cores have work while the first fragments of the next slab arrive.
      if (step == STEPS - 1) {
        COMMIT_COPIES();
        AWAIT_COPIES(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        filling = reading;
        reading = reading == STAGES - 1 ? 0 : reading + 1;
      }
      read_step(&fragments[(step + 1) % 2], a_slabs[reading], b_slabs[reading], (step + 1) % STEPS);
      FOR_EACH_PRODUCT(i, j) mma(d[i][j], fragments[step % 2].a[i], fragments[step % 2].b[j], mma_scratch);
    }
  }
  AWAIT_COPIES(0);
}
