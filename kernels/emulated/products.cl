// Multiplies the residues of A and B, with a layer of tasks for each modulus, and reduces each sum to a byte again.
//
// The bytes are stored as the lanes hold them, since only join.cl reads them: a block of 16 rows by 32 columns is
// 16 bytes for each of 32 lanes, and the blocks of a plane go row by row.
#include "common/choice.cl"
#include "emulated/common.cl"

#define HALVES 0
#define A_ACROSS 0
#define B_ACROSS 0
#if LOOP_WGMMA
#define TILE_Y 128
#define TILE_X 256
#define STAGES 4
#define WARP_Y 16
#define WARP_X TILE_X
#elif LOOP_MMA  // with 96, 48 or 32 KiB of local memory
#define HOST_CHOICE FIRST_CHOICE
#define TILE_Y BY_CHOICE(128, 128, 64)
#define TILE_X BY_CHOICE(128, 64, 64)
#define STAGES BY_CHOICE(3, 2, 2)
#define WARP_Y (TILE_Y / 2)
#define WARP_X (TILE_X / 2)
#else
#define TILE_Y 16
#define TILE_X 32
#define WARP_Y 16
#define WARP_X 32
#endif
#include "matrix/tasks.cl"

typedef struct {
  Operand a, b;
  Tasks tasks;
  global uchar* maps;
  int m, n, slabs;
  global const Modulus* moduli;
  global uint4* results;
} Job;

INLINE int slabs_of(Job job, Task task) { return job.slabs; }

// The boxes that split.cl wrote lie one below the other, as a matrix whose lines are 128 bytes long.
INLINE int2 corner_of(Job job, Task task, bool is_b, uint first, int slab) {
  const uint boxes_down = (uint)(is_b ? job.n : job.m) / BOX_LINES;
  const uint box = (task.layer * boxes_down + first / BOX_LINES) * job.slabs + slab;
  return (int2)(0, box * BOX_LINES + first % BOX_LINES);
}

INLINE void finish(Job job, Task task, Sums sums, int top, int left) {
  const int p = job.moduli[task.layer].whole;
  const int multiplier = job.moduli[task.layer].multiplier;
  global uint4* to = job.results + (((long)task.layer * job.m + top) / 16 * (job.n / 32) + left / 32) * 32 + LANE;
  UNROLLED for (int i = 0; i < WARP_Y / 16; ++i) UNROLLED for (int block = 0; block < WARP_X / 32; ++block) {
    uint words[4] = {0};
    UNROLLED for (int j = 0; j < 4; ++j) UNROLLED for (int e = 0; e < 4; ++e) {
      const int sum = sums[i][4 * block + j][e];
      words[j] += (uint)(sum - p * (mul_hi(sum, multiplier) >> 6)) << (8 * e);  // from 0 to p, and under 256
    }
    to[i * job.n + block * 32] = (uint4)(words[0], words[1], words[2], words[3]);
  }
}

#include "matrix/loop.cl"

// The result has `rows` and `columns`. m and n are those padded to whole tiles and boxes.
__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void products(int rows, int columns, int m, int n, int slabs, global const uchar* a, global const uchar* b,
                     global const System* systems, global const int* choice, global uchar* results,
                     global uchar* maps) {
  LOOP_MEMORY(memory);
  const int count = *choice;
  if (count < FEWEST_MODULI) return;
  const Job job = {{a, SLAB_BYTES, SLAB_BYTES, count * m * slabs}, {b, SLAB_BYTES, SLAB_BYTES, count * n * slabs},
                   tasks_for(rows, columns, count), maps, m, n, slabs, systems[count - FEWEST_MODULI].moduli,
                   (global uint4*)results};
  run_tasks(job, memory);
}
