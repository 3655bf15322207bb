// A chain of short launches (strips.cl) leaves most of a GPU idle. Here one launch factors a whole panel, with
// a work-group for each tile. A group subtracts the products of the tiles to its left and above it as they
// appear, finishes its own (eliminate_tile.cl), and says so. All else overlaps the chain down the diagonal.
//
// OpenCL promises no order among work-groups, so each draws a ticket when it starts, and the ticket names its
// tile. A tile waits only for earlier tickets, whose holders have started, and NVIDIA lets those make progress.
#ifndef HOST_PANEL  // tunable: 512 1024 2048 4096
#define HOST_PANEL 2048  // as in tiles.cl
#endif
#ifndef HOST_PANELS  // tunable: 8 16 32
#define HOST_PANELS 16
#endif
#ifndef HOST_LAST  // tunable: 1024 2048 4096 6144
#define HOST_LAST 4096  // so many columns make one panel: their products hide behind the chain
#endif

#if HOST_PANEL < 1 || HOST_PANEL > 65536 || HOST_PANELS < 1 || HOST_PANELS > 65536
#error "HOST_PANEL and HOST_PANELS must be from 1 to 65536"
#elif HOST_LAST < 1 || HOST_LAST > 65536
#error "HOST_LAST must be from 1 to 65536"
#endif

// The main loop is that of dgemm/tensor.cl, for four warps and a tile of 64×64.
#define TILE_SIDE 64
#define TILE_Y TILE_SIDE
#define TILE_X TILE_SIDE
#define WARP_Y 32
#define WARP_X 32
#define DEPTH 16
#define STAGES 4
#define MMA_K 8
#define ALIGNED 1
#define TRANS_A 0
#define TRANS_B 0
#include "lu/eliminate_tile.cl"

// The tile of a ticket, as (column, row), among the `side` × `side` that remain. Ticket 0 has the first on the
// diagonal. Each step along the diagonal then has the tiles below and to the right, nearest first. The next
// diagonal tile needs only the first two of them, and so comes third.
INLINE int2 tile_of(int ticket, int side) {
  if (ticket == 0) return 0;
  int step = 0, place = ticket - 1;
  for (; place >= 2 * (side - step) - 1; ++step) place -= 2 * (side - step) - 1;
  if (place == 2) return step + 1;
  const int away = place < 2 ? 1 : (place + 1) / 2;
  return place % 2 == 0 ? (int2)(step, step + away) : (int2)(step + away, step);
}

// Waits until both counters are past `step`, and returns the lesser. The work-items all get the same answer.
INLINE int await_past(int step, global int* one, global int* other, local int* answer) {
  if (get_local_id(0) == 0) {
    int reached;
    do {
      reached = min(observe(one), observe(other));
    } while (reached <= step);
    *answer = reached;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return *answer;
}

// Factors the rows and columns of tiles from `first` up to `end`. `counters` starts a factorisation as zeros.
// Its first counts tickets, of which earlier launches drew `drawn`. Then comes a pair for each place on the
// diagonal: how many tiles of L are finished in its row, and how many of U in its column.
__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void factor_panel(global double* a, int n, long ld, int first, int end, global int* counters, int drawn) {
  // The ring, and afterwards this tile and the diagonal one.
  local double memory[2 * TILE_SIDE * PITCH] __attribute__((aligned(128)));
  local double inverses[TILE_SIDE];
  local int ticket, reached;
  DECLARE_SCRATCH(mma_scratch, ITEMS);
  DECLARE_COPIES(copies, RING_COPIES);
  const int id = get_local_id(0);
  const int tiles = (n + TILE_SIDE - 1) / TILE_SIDE;
  if (id == 0) ticket = atomic_inc(counters) - drawn;
  barrier(CLK_LOCAL_MEM_FENCE);
  const int2 tile = first + tile_of(ticket, tiles - first);
  const int step = min(tile.x, tile.y);
  if (step >= end || max(tile.x, tile.y) >= tiles) return;

  global int* in_row = counters + 1 + 2 * tile.y;
  global int* in_column = counters + 2 + 2 * tile.x;
  const int rows = n - tile.y * TILE_SIDE, columns = n - tile.x * TILE_SIDE;
#define CORNER_OF(y, x) (a + ((y) * ld + (x)) * TILE_SIDE)
  local ASlab* a_slabs = (local ASlab*)memory;
  local BSlab* b_slabs = (local BSlab*)(a_slabs + STAGES);
  Sums d;
  load_negated(d, CORNER_OF(tile.y, tile.x), ld, rows, columns);
  for (int done = first; done < step;) {
    const int ready = min(await_past(done, in_row, in_column, &reached), step);
    const int k = (ready - done) * TILE_SIDE;
    const Operands operands = {CORNER_OF(tile.y, done), CORNER_OF(done, tile.x), ld, ld, rows, columns, k};
    start_ring(operands, a_slabs, b_slabs, copies);
    run_ring(d, operands, a_slabs, b_slabs, copies, mma_scratch);
    done = ready;
  }

  local double* own = memory;
  local double* diagonal = memory + TILE_SIDE * PITCH;
  if (tile.x == tile.y) {
    barrier(CLK_LOCAL_MEM_FENCE);
    eliminate(d, own, own, own, inverses, mma_scratch, ON_DIAGONAL);
  } else {
    await_past(step, counters + 1 + 2 * step, counters + 2 + 2 * step, &reached);
    load_diagonal(diagonal, inverses, CORNER_OF(step, step), ld, copies);
    const bool below = tile.y > tile.x;
    eliminate(d, own, below ? own : diagonal, below ? diagonal : own, inverses, mma_scratch, below ? BELOW : RIGHT);
  }
  store_tile(own, CORNER_OF(tile.y, tile.x), ld, rows, columns);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (id < 2 && (id == 0 ? tile.y >= tile.x : tile.x >= tile.y)) publish(id == 0 ? in_row : in_column, step + 1);
}
