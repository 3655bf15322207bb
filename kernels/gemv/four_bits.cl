// A matrix of 4-bit weights times a vector of floats, as a language model's layers are stored. Every 32 weights
// along a row form a block, and share a scale, which is a half: weight = scale · (code - 8). A word holds eight
// codes, lowest first.
//
// Half a block is 8 bytes, and its part of the vector is 64. So a work-item keeps that part in registers, and uses
// it for BLOCK rows.
//
//             |     part 0      |     part 1      |
//     row 0   | hand 0 | hand 1 | hand 0 | hand 1 | …      each cell is half a block
//     row 1   | hand 0 | hand 1 | hand 0 | hand 1 | …
//
// The host defines ITEMS, HANDS, BLOCK and PARTS, as for common.cl, and CELLS, the length of a row. With that known,
// the distance from one row to the next becomes part of each load.
#define ELEMENT_BYTES 4
#define VECTORS 1
#define WIDTH 8
#define SKEWED 0
#define K_ALONG_ROWS 1
#include "gemv/vectors.cl"

// Turning a code into a float must cost next to nothing. With the bits around it cleared, it is a subnormal half,
// and one mask makes two of those. So this returns the codes in the order 0 4 1 5 2 6 3 7, times UNIT, and those
// with odd numbers times 16 as well.
#define UNIT 0x1p-24f
INLINE float8 codes_of(uint word) {
  const uint2 masks = (uint2)(0x000F000F, 0x00F000F0);
  const uint4 halves = (uint4)(word & masks, (word >> 8) & masks);
  return vload_half8(0, (const half*)&halves);
}

// Eight elements of the vector, arranged to match.
INLINE float8 matched(float8 x) { return x.s04152637 * (float8)(1, 1, 0.0625f, 0.0625f, 1, 1, 0.0625f, 0.0625f); }

typedef struct {
  float8 x[2];
  uint2 codes[BLOCK];
  ushort scales[BLOCK];
} Cells;

// The vector comes first, since every row needs it.
INLINE void fetch(Cells* cells, global const uint2* codes, global const ushort* scales, global const float8* x,
                  uint p) {
  FOR_EACH(j, 2) cells->x[j] = x[2 * p + j];
  FOR_EACH(i, BLOCK) {
    cells->codes[i] = (codes + p)[i * (long)CELLS];
    cells->scales[i] = (scales + p / 2)[i * (long)CELLS / 2];
  }
}

// The 8 is not taken from each code. Every row's sum starts with its product with x instead.
INLINE void multiply(Dot sums[BLOCK], const Cells* cells) {
  const Dot start = add_products(0, cells->x[0] + cells->x[1], -8 * UNIT);
  FOR_EACH(i, BLOCK) {
    Dot sum = add_products(start, codes_of(cells->codes[i].x), matched(cells->x[0]));
    sum = add_products(sum, codes_of(cells->codes[i].y), matched(cells->x[1]));
    const ushort scale = cells->scales[i];
    sums[i] += vload_half(0, (const half*)&scale) * sum;
  }
}

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void gemv(global const uint2* codes, global const ushort* scales, global const float8* x,
                 global float* y, global Slot* slots, int m, int k) {
  local float table[TABLE_SIZE] __attribute__((aligned(16)));
  const uint hand = (uint)get_local_id(0) % HANDS, team = TEAMS > 1 ? (uint)get_local_id(0) / HANDS : 0;
  const long top = start_of_span(m) + team * BLOCK;
  codes += top * CELLS;
  scales += top * (CELLS / 2);
  prepare_to_finish(m, slots);

  Dot sums[BLOCK];
  FOR_EACH(i, BLOCK) sums[i] = 0;
#pragma unroll 1
  for (uint left = 0; left < CELLS; left += PARTS * HANDS) {
    const uint p = left + PART * HANDS + hand;
    Cells cells;
    fetch(&cells, codes, scales, x, min(p, CELLS - 1u));
    // To save registers, a compiler moves each load close to its use, and few are then in flight. It takes a barrier,
    // a test that the compiler cannot decide, and pointers that are not `restrict` to keep the loads together.
    if (ITEMS > 1) barrier(CLK_LOCAL_MEM_FENCE);
    if (p < (uint)k / 16) multiply(sums, &cells);
  }

  FOR_EACH(i, BLOCK) cell_of(table, team, hand)[i] = total_of(sums[i]);
  finish(table, (Shape){.m = m, .y.step = 1}, 1 / UNIT, 0, y, slots);
}
