// A product on the matrix units, as Hgemm and the emulated Dgemm share it. The operands are halves (with HALVES)
// or signed bytes. The work is a list of tasks: one for each tile of the result, in each of several layers.
// A work-group takes every get_num_groups(0)-th task, and goes along k in slabs of 128 bytes.
//
// There are three main loops: plain_loop.cl, mma_loop.cl and wgmma_loop.cl. The host chooses one by defining
// LOOP_PLAIN, LOOP_MMA or LOOP_WGMMA. A kernel that uses them defines, in this order:
//   HALVES, TILE_Y, TILE_X, STAGES, and a warp's part of the tile, WARP_Y and WARP_X (for wgmma, 16 and TILE_X)
//   A_ACROSS, B_ACROSS   1 where k runs across an operand's lines, and not along them
//   (here it includes this file)
//   Job                  a struct with `Operand a, b`, `Tasks tasks`, and whatever its functions need
//   slabs_of(job, task)  the number of slabs in a task, at least one
//   corner_of(job, task, is_b, first, slab)
//                        where a slab starts in an operand, as (byte, line), from row or column `first` on
//   finish(job, task, sums, row, column)
//                        takes a warp's finished sums, whose corner is at that row and column of the result
//   (here it includes loop.cl, whose `run_tasks` its kernel calls)
#include "common/bands.cl"

#define SLAB_BYTES 128
#define BOX_LINES 64  // operands move in boxes of this many lines of 128 bytes
#define BOX_BYTES (BOX_LINES * SLAB_BYTES)
#define A_BOXES (TILE_Y / BOX_LINES)
#define B_BOXES (TILE_X / BOX_LINES)
#define STAGE_BYTES ((A_BOXES + B_BOXES) * BOX_BYTES)

#define WARPS ((TILE_Y / WARP_Y) * (TILE_X / WARP_X))
#if LOOP_WGMMA
#define ITEMS (32 * (WARPS + 1))  // the last warp only starts copies
#else
#define ITEMS (32 * WARPS)
#endif

#if HALVES
typedef float Sum;
#else
typedef int Sum;
#endif

// A warp's sums are 16×8 matrices, of which each of its 32 lanes holds four elements:
//   sums[i][j][e] is at row 16 i + 8 (e / 2) + LANE_ROW and column 8 j + LANE_COLUMN + e % 2
typedef Sum Sums[WARP_Y / 16][WARP_X / 8][4];
#define FOR_EACH_SUM(i, j, e)                                                                \
  UNROLLED for (int i = 0; i < WARP_Y / 16; ++i) UNROLLED for (int j = 0; j < WARP_X / 8; ++j) \
  UNROLLED for (int e = 0; e < 4; ++e)
#define LANE ((int)((uint)get_local_id(0) % 32))
#define LANE_ROW (LANE / 4)
#define LANE_COLUMN (LANE % 4 * 2)
#define WARP_TOP ((int)((uint)get_local_id(0) / 32 / (TILE_X / WARP_X) * WARP_Y))
#define WARP_LEFT ((int)((uint)get_local_id(0) / 32 % (TILE_X / WARP_X) * WARP_X))

// A matrix as lines of bytes. `data` and `pitch` are multiples of 16. Whatever lies outside it reads as 0.
typedef struct {
  global const uchar* data;
  long pitch;
  int bytes, lines;
} Operand;

typedef struct {
  int across, down, layers;
} Tasks;

typedef struct {
  int top, left, layer;
} Task;

#define BAND_ROWS 2048  // see common/bands.cl

INLINE Tasks tasks_for(int m, int n, int layers) {
  return (Tasks){(n + TILE_X - 1) / TILE_X, (m + TILE_Y - 1) / TILE_Y, layers};
}

INLINE int count_of(Tasks tasks) { return tasks.across * tasks.down * tasks.layers; }

INLINE Task task_of(Tasks tasks, uint number) {
  const uint tiles = tasks.across * tasks.down;
  const int2 place = place_in_bands(number % tiles, tasks.across, tasks.down, BAND_ROWS / TILE_Y);
  return (Task){place.y * TILE_Y, place.x * TILE_X, number / tiles};
}
