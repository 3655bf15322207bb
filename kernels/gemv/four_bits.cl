// A matrix of 4-bit weights times a vector of floats, as a language model's layers are stored. Every 32 weights
// along a row form a block, and share a scale, which is a half: weight = scale · (code - 8). A word holds eight
// codes, lowest first.
//
// Half a block is 8 bytes, and its part of the vector is 64. So a work-item keeps that part in registers, and uses
// it for ROWS rows.
//
//     row 0   | hand 0 | hand 1 | hand 0 | hand 1 | …      each cell is half a block
//     row 1   | hand 0 | hand 1 | hand 0 | hand 1 | …
//
// The host defines ITEMS and HANDS, as for common.cl; ROWS, which is at most m; and BLOCKS, the length of a row.
// With that known, the distance from one row to the next becomes part of each load.
#define ELEMENT_BYTES 4
#define VECTORS 1
#define SUMS ROWS
#include "gemv/common.cl"

#define CELLS (2L * BLOCKS)

// Turning a code into a float must cost next to nothing. So the code stays where it is in its half of the word,
// and the bits around it become those of the float whose mantissa counts in ones there. `leading` has those four
// floats. As a constant it would cost an instruction more, since one cannot hold both it and the mask.
INLINE float8 weights_of(uint word, float4 leading) {
  const uint4 masks = (uint4)(0xF, 0xF0, 0xF00, 0xF000);
  const uint8 codes = (uint8)(word & masks, (word >> 16) & masks);
  return as_float8(codes | as_uint8((float8)(leading, leading))) - (float8)(leading + 8, leading + 8);
}

// A CPU sums in vectors, and a GPU in a chain of multiply-adds.
#if DEVICE_CPU
typedef float8 Sum;
INLINE Sum add_products(Sum sum, float8 a, float8 b) { return sum + a * b; }
INLINE float total_of(Sum sum) { return dot(sum.lo + sum.hi, (float4)1); }
#else
typedef float Sum;
INLINE Sum add_products(Sum sum, float8 a, float8 b) {
  return sum + a.s0 * b.s0 + a.s1 * b.s1 + a.s2 * b.s2 + a.s3 * b.s3 + a.s4 * b.s4 + a.s5 * b.s5 + a.s6 * b.s6 +
         a.s7 * b.s7;
}
INLINE float total_of(Sum sum) { return sum; }
#endif

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void gemv(int m, global const uint2* restrict codes, global const ushort* restrict scales,
                 global const float8* restrict x, global float* restrict y, float4 leading) {
  local float shared[SHARED_SUMS];
  const uint hand = (uint)get_local_id(0) % HANDS;
  const int own = (get_group_id(0) * TEAMS + (uint)get_local_id(0) / HANDS) * ROWS;
  const int top = min(own, m - ROWS);  // the last team moves up, and overlaps the one before it
  codes += top * CELLS;
  scales += top * (long)BLOCKS;

  Sum sums[ROWS];
  FOR_EACH(i, ROWS) sums[i] = 0;
#pragma unroll 1
  for (uint p = hand; p < CELLS; p += HANDS) {
    uint2 cells[ROWS];
    ushort halves[ROWS];
    FOR_EACH(i, ROWS) cells[i] = (codes + p)[i * CELLS], halves[i] = (scales + p / 2)[i * (long)BLOCKS];
    const float8 first = x[2 * p], second = x[2 * p + 1];
    FOR_EACH(i, ROWS) {
      const Sum sum = add_products(0, weights_of(cells[i].x, leading), first);
      const ushort scale = halves[i];
      sums[i] += vload_half(0, (const half*)&scale) * add_products(sum, weights_of(cells[i].y, leading), second);
    }
  }

  float totals[ROWS];
  FOR_EACH(i, ROWS) totals[i] = total_of(sums[i]);
  add_hands(totals, shared, hand, 1);
  FOR_EACH(i, ROWS) if (hand == 0 && top + i >= own) y[top + i] = totals[i];
}
