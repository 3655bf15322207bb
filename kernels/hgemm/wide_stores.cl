// Writes a warp's sums to C, 16 bytes for each lane. The four lanes of a row each hold two neighbouring columns
// of every 8, which is only four bytes of halves. So they first transpose four such pairs among themselves:
//
//     lane 0:  a0 b0 c0 d0        a0 a1 a2 a3
//     lane 1:  a1 b1 c1 d1   ->   b0 b1 b2 b3      a, b, c and d are four groups of 8 columns
//     lane 2:  a2 b2 c2 d2        c0 c1 c2 c3
//     lane 3:  a3 b3 c3 d3        d0 d1 d2 d3

INLINE uint pair_of_halves(float first, float second) {
  uint pair;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  return pair;
}

// Of two lanes that differ in this bit, the lower gives its y for the upper's x.
INLINE uint2 trade(uint2 own, int bit) {
  const bool upper = LANE & bit;
  uint taken;
  asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=r"(taken) : "r"(upper ? own.x : own.y), "r"(bit));
  return upper ? (uint2)(taken, own.y) : (uint2)(own.x, taken);
}

INLINE void finish(Job job, Task task, Sums sums, int top, int left) {
  const int row = top + LANE_ROW;
  const int column = left + LANE % 4 * 8;
  global Element* c = job.c + row * job.ldc + column;
  UNROLLED for (int down = 0; down < WARP_Y; down += 8) UNROLLED for (int right = 0; right < WARP_X; right += 32) {
    uint pairs[4];
    UNROLLED for (int j = 0; j < 4; ++j) {
      const float* two = &sums[down / 16][right / 8 + j][down % 16 / 4];
      pairs[j] = pair_of_halves(job.alpha * two[0], job.alpha * two[1]);
    }
    uint4 eight = (uint4)(trade((uint2)(pairs[0], pairs[1]), 1), trade((uint2)(pairs[2], pairs[3]), 1));
    eight.xz = trade(eight.xz, 2);
    eight.yw = trade(eight.yw, 2);
    if (down < job.m - row && right < job.n - column) *(global uint4*)(c + down * job.ldc + right) = eight;
  }
}
