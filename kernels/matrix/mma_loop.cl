// The main loop of tasks.cl with mma.sync. All work-items copy slabs into a ring of STAGES buffers in local
// memory, asynchronously and several slabs ahead. Each warp then loads its operands into registers, four 8×8
// matrices to an instruction, and multiplies them.
#include "common/mma_sync.cl"

#define LOOP_MEMORY(name) local uchar name[STAGES * STAGE_BYTES] __attribute__((aligned(128)))

// A line's eight chunks of 16 bytes have an order of their own, so that a column of chunks meets every bank.
INLINE uint chunk_address(uint box, int line, int chunk) { return box + line * SLAB_BYTES + (chunk ^ line % 8) * 16; }

INLINE void copy_box(uint box, Operand from, int2 corner) {
  const int chunk = (uint)get_local_id(0) % 8;
  const int first_line = (uint)get_local_id(0) / 8;
  const int x = corner.x + 16 * chunk;
  const int bytes = clamp(from.bytes - x, 0, 16);  // the rest of the chunk becomes 0
  global const uchar* source = from.data + (corner.y + first_line) * from.pitch + x;
  UNROLLED for (int line = 0; line < BOX_LINES; line += ITEMS / 8) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                 :: "r"(chunk_address(box, first_line + line, chunk)), "l"(source + line * from.pitch),
                    "r"(corner.y + first_line + line < from.lines ? bytes : 0));
  }
}

// Past the task's last slab it copies nothing, but still closes a batch, so that the waits can count.
INLINE void copy_slab(uint stage, Job job, Task task, int slab) {
  if (slab < slabs_of(job, task)) {
    UNROLLED for (int box = 0; box < A_BOXES; ++box)
      copy_box(stage + box * BOX_BYTES, job.a, corner_of(job, task, false, task.top + box * BOX_LINES, slab));
    UNROLLED for (int box = 0; box < B_BOXES; ++box)
      copy_box(stage + (A_BOXES + box) * BOX_BYTES, job.b, corner_of(job, task, true, task.left + box * BOX_LINES, slab));
  }
  asm volatile("cp.async.commit_group;" ::: "memory");
}

// Sixteen rows of A or columns of B from `first` on, and 32 bytes of k, as `mma_sync` takes A.
INLINE uint4 load_fragment(uint boxes, bool across, uint first, int step) {
  const uint box = boxes + first / BOX_LINES * BOX_BYTES;
  uint x, y, z, w;
  if (across) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                 : "r"(chunk_address(box, 16 * step + LANE / 16 * 8 + LANE % 8, first % BOX_LINES / 8 + LANE / 8 % 2)));
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                 : "r"(chunk_address(box, first % BOX_LINES + LANE % 16, 2 * step + LANE / 16)));
  }
  return (uint4)(x, y, z, w);
}

INLINE void multiply_step(Sums sums, uint stage, int step) {
  uint4 a[WARP_Y / 16];
  UNROLLED for (int i = 0; i < WARP_Y / 16; ++i) a[i] = load_fragment(stage, A_ACROSS, WARP_TOP + 16 * i, step);
  UNROLLED for (int j = 0; j < WARP_X / 16; ++j) {
    const uint4 b = load_fragment(stage + A_BOXES * BOX_BYTES, B_ACROSS, WARP_LEFT + 16 * j, step);
    UNROLLED for (int i = 0; i < WARP_Y / 16; ++i) {
      mma_sync(sums[i][2 * j], a[i], b.xz);
      mma_sync(sums[i][2 * j + 1], a[i], b.yw);
    }
  }
}

INLINE void run_tasks(Job job, local uchar* memory) {
  const uint ring = (uint)(size_t)memory;
  for (int number = get_group_id(0); number < count_of(job.tasks); number += get_num_groups(0)) {
    const Task task = task_of(job.tasks, number);
    UNROLLED for (int slab = 0; slab < STAGES - 1; ++slab) copy_slab(ring + slab * STAGE_BYTES, job, task, slab);
    Sums sums;
    FOR_EACH_SUM(i, j, e) sums[i][j][e] = 0;

    for (uint slab = 0; slab < slabs_of(job, task); ++slab) {
      // After the barrier this slab is here, and no warp still reads the one before it.
      asm volatile("cp.async.wait_group %0;" :: "n"(STAGES - 2) : "memory");
      barrier(CLK_LOCAL_MEM_FENCE);
      UNROLLED for (int step = 0; step < SLAB_BYTES / 32; ++step) {
        multiply_step(sums, ring + slab % STAGES * STAGE_BYTES, step);
        if (step == 0) copy_slab(ring + (slab + STAGES - 1) % STAGES * STAGE_BYTES, job, task, slab + STAGES - 1);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    finish(job, task, sums, task.top + WARP_TOP, task.left + WARP_LEFT);
  }
}
