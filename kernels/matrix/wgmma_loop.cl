// The main loop of tasks.cl on Hopper. The work-items have two roles. One of them, the producer, has the copy
// engine fill a ring of STAGES buffers in local memory. The others are consumers: each warpgroup of 128 multiplies
// 64 rows of the tile. Each buffer has two barriers, and nothing else makes one role wait for the other, so the
// next task's slabs arrive while the last one's results are written.
//
//     producer --- copy engine ---> [full] ---> consumers --- wgmma ---> [empty] ---> producer
//
// The Job has `maps`, with 256 bytes of global memory for each work-group.
#define WGMMA_COLUMNS TILE_X
#include "common/wgmma.cl"
#include "matrix/copy_engine.cl"
#include "matrix/mbarrier.cl"

#define CONSUMERS (TILE_Y / 64)

// The buffers start on a multiple of 1024, as the swizzle needs. The drafts of the maps and the barriers follow.
#define LOOP_MEMORY(name) local uchar name[1024 + STAGES * STAGE_BYTES + 2 * MAP_BYTES + 16 * STAGES]

// A role's place in the ring.
typedef struct {
  uint start, stage, parity;
} Ring;

INLINE uint buffer_of(Ring ring) { return ring.start + ring.stage * STAGE_BYTES; }
INLINE uint drafts_of(Ring ring) { return ring.start + STAGES * STAGE_BYTES; }
INLINE uint full_of(Ring ring) { return drafts_of(ring) + 2 * MAP_BYTES + 16 * ring.stage; }
INLINE uint empty_of(Ring ring) { return full_of(ring) + 8; }

INLINE Ring next_of(Ring ring) {
  if (++ring.stage == STAGES) ring.stage = 0, ring.parity ^= 1;
  return ring;
}

INLINE void produce(Job job, Ring ring, global const uchar* a_map, global const uchar* b_map) {
  acquire_map(a_map);
  acquire_map(b_map);
  for (int number = get_group_id(0); number < count_of(job.tasks); number += get_num_groups(0)) {
    const Task task = task_of(job.tasks, number);
    for (int slab = 0; slab < slabs_of(job, task); ++slab, ring = next_of(ring)) {
      await_phase(empty_of(ring), ring.parity ^ 1);  // in the first round this returns at once
      arrive_and_expect(full_of(ring), STAGE_BYTES);
      UNROLLED for (int box = 0; box < A_BOXES; ++box) {
        const int2 corner = corner_of(job, task, false, task.top + box * BOX_LINES, slab);
        copy_box(buffer_of(ring) + box * BOX_BYTES, a_map, corner, full_of(ring));
      }
      UNROLLED for (int box = 0; box < B_BOXES; ++box) {
        const int2 corner = corner_of(job, task, true, task.left + box * BOX_LINES, slab);
        copy_box(buffer_of(ring) + (A_BOXES + box) * BOX_BYTES, b_map, corner, full_of(ring));
      }
    }
  }
}

// A warpgroup tells the producer that it has done with a buffer.
INLINE void release(uint empty) {
  if ((uint)get_local_id(0) % 128 == 0) arrive(empty);
}

// How far an operand's description moves for one instruction: 16 lines or 32 bytes, in its units of 16 bytes.
#define STEP_OF(across) ((across) ? SLAB_BYTES : 2)

INLINE void consume(Job job, Ring ring, int consumer) {
  for (int number = get_group_id(0); number < count_of(job.tasks); number += get_num_groups(0)) {
    const Task task = task_of(job.tasks, number);
    Sums sums;
    FOR_EACH_SUM(i, j, e) sums[i][j][e] = 0;
    pin_sums(sums[0]);
    uint previous = 0;
    for (int slab = 0; slab < slabs_of(job, task); ++slab, ring = next_of(ring)) {
      await_phase(full_of(ring), ring.parity);
      const ulong a = describe_operand(buffer_of(ring) + consumer * BOX_BYTES);
      const ulong b = describe_operand(buffer_of(ring) + A_BOXES * BOX_BYTES);
      OPEN_PRODUCTS();
      UNROLLED for (int step = 0; step < SLAB_BYTES / 32; ++step)
        wgmma(sums[0], a + step * STEP_OF(A_ACROSS), b + step * STEP_OF(B_ACROSS));
      CLOSE_PRODUCTS();
      AWAIT_PRODUCTS(1);  // this slab's products keep the matrix unit busy while the last one's buffer goes back
      if (slab != 0) release(previous);
      previous = empty_of(ring);
    }
    AWAIT_PRODUCTS(0);
    pin_sums(sums[0]);
    release(previous);
    finish(job, task, sums, task.top + WARP_TOP, task.left);
  }
}

INLINE void run_tasks(Job job, local uchar* memory) {
  const Ring ring = {((uint)(size_t)memory + 1023) & ~1023u, 0, 0};
  global uchar* a_map = job.maps + get_group_id(0) * 2 * MAP_BYTES;
  global uchar* b_map = a_map + MAP_BYTES;
  // Only a value from a shuffle shows the assembler that a warp has one role. Otherwise it waits after each wgmma.
  int warp;
  asm volatile("shfl.sync.idx.b32 %0, %1, 0, 31, -1;" : "=r"(warp) : "r"((uint)get_local_id(0) / 32));

  if (warp == 0) make_map(a_map, drafts_of(ring), job.a);
  if (warp == 1) make_map(b_map, drafts_of(ring) + MAP_BYTES, job.b);
  if (warp == 2 && LANE < STAGES) {
    const Ring own = {ring.start, LANE, 0};
    init_barrier(full_of(own), 1);
    init_barrier(empty_of(own), CONSUMERS);
    asm volatile(HOPPER "fence.mbarrier_init.release.cluster; fence.proxy.async;" ::: "memory");
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (warp < WARPS) {
    consume(job, ring, warp / 4);
  } else if (LANE == 0) {
    produce(job, ring, a_map, b_map);
  }
}
