// The main loop of tasks.cl in portable OpenCL C: each sum is a dot product, straight from global memory. It lets
// any device check all that surrounds the loop, and makes no attempt to be fast.

#define LOOP_MEMORY(name) local uchar* const name = 0

#if HALVES

INLINE float half_at(Operand of, int2 corner, bool across, int p) {
  const int2 at = corner + (across ? (int2)(0, p) : (int2)(2 * p, 0));
  return at.x < of.bytes && at.y < of.lines ? vload_half(0, (global const half*)(of.data + at.y * of.pitch + at.x)) : 0;
}

static float slab_product(Operand a, int2 a_corner, Operand b, int2 b_corner) {
  float sum = 0;
  for (int p = 0; p < SLAB_BYTES / 2; ++p) sum += half_at(a, a_corner, A_ACROSS, p) * half_at(b, b_corner, B_ACROSS, p);
  return sum;
}

#else

// Operands of bytes are padded to whole tiles and slabs.
static int slab_product(Operand a, int2 a_corner, Operand b, int2 b_corner) {
  global const char16* row = (global const char16*)(a.data + a_corner.y * a.pitch + a_corner.x);
  global const char16* column = (global const char16*)(b.data + b_corner.y * b.pitch + b_corner.x);
  int16 sums = 0;
  for (int p = 0; p < SLAB_BYTES / 16; ++p) sums += convert_int16(row[p]) * convert_int16(column[p]);
  const int4 four = sums.lo.lo + sums.lo.hi + sums.hi.lo + sums.hi.hi;
  return four.x + four.y + four.z + four.w;
}

#endif

static Sum dot_product(const Job* job, Task task, int row, int column) {
  Sum sum = 0;
  for (int slab = 0; slab < slabs_of(*job, task); ++slab) {
    sum += slab_product(job->a, corner_of(*job, task, false, row, slab),
                        job->b, corner_of(*job, task, true, column, slab));
  }
  return sum;
}

INLINE void run_tasks(Job job, local uchar* unused) {
  for (int number = get_group_id(0); number < count_of(job.tasks); number += get_num_groups(0)) {
    const Task task = task_of(job.tasks, number);
    const int top = task.top + WARP_TOP;
    const int left = task.left + WARP_LEFT;
    Sums sums;
    for (int i = 0; i < WARP_Y / 16; ++i) {
      for (int j = 0; j < WARP_X / 8; ++j) {
        for (int e = 0; e < 4; ++e)
          sums[i][j][e] = dot_product(&job, task, top + 16 * i + 8 * (e / 2) + LANE_ROW, left + 8 * j + LANE_COLUMN + e % 2);
      }
    }
    finish(job, task, sums, top, left);
  }
}
