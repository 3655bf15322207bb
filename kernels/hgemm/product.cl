// C = alpha · op(A) · op(B) + beta · C on row-major halves, as tasks for the loops of matrix/tasks.cl. A product
// with few tiles is cut along k into layers. Each then leaves its sums in `parts`, for add_parts.cl.
//
// The host defines TRANS_A and TRANS_B; the tile that it would like, as WANTED_Y and WANTED_X; and OUTPUT.
#define HALVES 1
#define A_ACROSS TRANS_A
#define B_ACROSS (!TRANS_B)
#define ELEMENT_BYTES 2
#include "common/element.cl"
#include "matrix/tasks.cl"

#define TO_ELEMENTS 0  // of C, one at a time
#define TO_VECTORS 1   // of C, where beta is 0 and its rows are whole vectors of 16 bytes
#define TO_PARTS 2

typedef struct {
  Operand a, b;
  Tasks tasks;
  global uchar* maps;
  int m, n, slabs, layer_slabs;
  float alpha, beta;
  global Element* c;
  long ldc;
  global float* parts;
} Job;

INLINE int slabs_of(Job job, Task task) { return min(job.layer_slabs, job.slabs - task.layer * job.layer_slabs); }

INLINE int2 corner_of(Job job, Task task, bool is_b, int first, int slab) {
  const int p = (task.layer * job.layer_slabs + slab) * (SLAB_BYTES / 2);
  return (is_b ? B_ACROSS : A_ACROSS) ? (int2)(2 * first, p) : (int2)(2 * p, first);
}

#if OUTPUT == TO_VECTORS && !LOOP_PLAIN
#include "hgemm/wide_stores.cl"
#else

INLINE void finish(Job job, Task task, Sums sums, int top, int left) {
  const int row = top + LANE_ROW;
  const int column = left + LANE_COLUMN;
  const long pitch = OUTPUT == TO_PARTS ? (job.n + 7) & ~7 : job.ldc;
  global float* part = job.parts + ((long)task.layer * job.m + row) * pitch + column;
  global Element* c = job.c + row * pitch + column;
  FOR_EACH_SUM(i, j, e) {
    const int down = 16 * i + 8 * (e / 2);
    const int right = 8 * j + e % 2;
    if (down >= job.m - row || right >= job.n - column) continue;
    if (OUTPUT != TO_PARTS) {
      update_element(c + down * pitch + right, job.alpha, sums[i][j][e], job.beta);
    } else if (e % 2 == 0) {
      *(global float2*)(part + down * pitch + right) = (float2)(sums[i][j][e], sums[i][j][e | 1]);
    }
  }
}

#endif

#include "matrix/loop.cl"

INLINE Operand operand_of(global const Element* data, long ld, bool across, int side, int k) {
  const Operand operand = {(global const uchar*)data, 2 * ld, 2 * (across ? side : k), across ? k : side};
  return operand;
}

// Every row of A and B starts on a 16-byte boundary. A layer is `layer_slabs` slabs deep.
__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void hgemm(int m, int n, int k, float alpha, global const Element* a, ulong a_offset, long lda,
                  global const Element* b, ulong b_offset, long ldb, float beta, global Element* c, ulong c_offset,
                  long ldc, int layer_slabs, global float* parts, global uchar* maps) {
  LOOP_MEMORY(memory);
  const int slabs = (2 * k + SLAB_BYTES - 1) / SLAB_BYTES;
  const int layers = OUTPUT == TO_PARTS ? (slabs + layer_slabs - 1) / layer_slabs : 1;
  const Job job = {operand_of(a + a_offset, lda, A_ACROSS, m, k), operand_of(b + b_offset, ldb, B_ACROSS, n, k),
                   tasks_for(m, n, layers), maps, m, n, slabs, layer_slabs, alpha, beta, c + c_offset, ldc, parts};
  run_tasks(job, memory);
}
