// The instructions of ptx.cl in plain OpenCL C, slowly. They promise no more than the hardware does, so a
// kernel that lacks a wait or a barrier fails here too.

// The lanes of a warp exchange their operands through local memory, and OpenCL C can make them wait for each
// other only by stopping the whole work-group. The real instruction orders nothing between warps, so this
// barrier must not pass for one of the kernel's own. It leaves out the local fence, and the operands travel
// by atomics, which need none. A race detector then sees the kernel's local memory as if it were not there.
void meet(void) {
  mem_fence(CLK_LOCAL_MEM_FENCE);
  barrier(CLK_GLOBAL_MEM_FENCE);
  mem_fence(CLK_LOCAL_MEM_FENCE);
}

void post(local double* box, double value) {
  atomic_xchg((local uint*)box, as_uint2(value).x);
  atomic_xchg((local uint*)box + 1, as_uint2(value).y);
}

double collect(local double* box) {
  return as_double((uint2)(atomic_add((local uint*)box, 0), atomic_add((local uint*)box + 1, 0)));
}

#define LANE_SHARE (MMA_K / 2 + MMA_K / 4)
#define DECLARE_SCRATCH(name, items) local double name[LANE_SHARE * (items)]

void mma(double* d, const double* a, const double* b, local double* scratch) {
  const int g = get_local_id(0) % 32 / 4;
  const int t = get_local_id(0) % 4;
  local double* whole_a = scratch + get_local_id(0) / 32 * 32 * LANE_SHARE;
  local double* whole_b = whole_a + 16 * MMA_K;
  meet();
  for (int i = 0; i < MMA_K / 2; ++i) post(whole_a + (g + 8 * (i % 2)) * MMA_K + t + 4 * (i / 2), a[i]);
  for (int i = 0; i < MMA_K / 4; ++i) post(whole_b + (t + 4 * i) * 8 + g, b[i]);
  meet();
  for (int k = 0; k < MMA_K; ++k) {
    const double rows[2] = {collect(whole_a + g * MMA_K + k), collect(whole_a + (g + 8) * MMA_K + k)};
    const double columns[2] = {collect(whole_b + k * 8 + 2 * t), collect(whole_b + k * 8 + 2 * t + 1)};
    for (int i = 0; i < 4; ++i) d[i] += rows[i / 2] * columns[i % 2];
  }
}

// A real copy may land at any moment from its start to the wait that covers it. This one is as bad as that
// allows: it spoils its destination with NaN at the start, and lands at the wait.
typedef struct {
  local double* to;
  double value;
  int batch;
} Copy;

// One work-item's copies. Those from number `landed` up to number `started` are in flight.
typedef struct {
  Copy* ring;
  int capacity, started, landed;
  int batches;  // that have been closed
} Copies;

#define DECLARE_COPIES(name, most_doubles)                  \
  Copy name##_ring[most_doubles];                           \
  Copies name##_own = {name##_ring, most_doubles, 0, 0, 0}; \
  Copies* const name = &name##_own

void land_oldest(Copies* copies) {
  const Copy copy = copies->ring[copies->landed++ % copies->capacity];
  *copy.to = copy.value;
}

void start_copy(Copies* copies, local double* to, global const double* from, bool inside, int width) {
  for (int i = 0; i < width; ++i) {
    if (copies->started - copies->landed == copies->capacity) land_oldest(copies);
    const Copy copy = {to + i, inside ? from[i] : 0, copies->batches};
    copies->ring[copies->started++ % copies->capacity] = copy;
    to[i] = NAN;
  }
}

void await_copies(Copies* copies, int pending) {
  while (copies->landed < copies->started &&
         copies->ring[copies->landed % copies->capacity].batch < copies->batches - pending) {
    land_oldest(copies);
  }
}

#define copy_one_async(to, from, inside) start_copy(copies, to, from, inside, 1)
#define copy_pair_async(to, from, inside) start_copy(copies, to, from, inside, 2)
#define prefetch_line(at)
#define publish(counter, value) atomic_xchg(counter, value)
#define observe(counter) atomic_add(counter, 0)
#define COMMIT_COPIES() ++copies->batches
#define AWAIT_COPIES(pending) await_copies(copies, pending)
