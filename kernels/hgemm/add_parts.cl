// Adds up the parts of a product that was cut along k, in a fixed order, so that every run gives the same bits.
// A part is `rows` rows of `columns` sums, each row padded to a multiple of 8. The host defines ITEMS, and HANDS:
// so many work-items of a group have the same four neighbouring sums, and take the parts in turn.
#define ELEMENT_BYTES 2
#include "common/element.cl"

#define TEAMS (ITEMS / HANDS)

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void add_parts(int rows, int columns, int count, global const float4* restrict parts, float alpha, float beta,
                      global Element* c, ulong c_offset, long ldc) {
  local float4 sums[ITEMS];
  const uint id = get_local_id(0);
  const int hand = id / TEAMS;
  const uint across = (columns + 7) / 8 * 2;
  const uint number = get_group_id(0) * TEAMS + id % TEAMS;
  const int row = number / across;
  const int column = number % across * 4;
  const bool inside = row < rows && column < columns;

  float4 sum = 0;
#pragma unroll 4
  for (int part = hand; part < (inside ? count : 0); part += HANDS) sum += parts[(size_t)part * rows * across + number];
  if (HANDS > 1) {
    sums[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (!inside || hand != 0) return;

  UNROLLED for (int other = 1; other < HANDS; ++other) sum += sums[id + other * TEAMS];
  const float totals[4] = {sum.x, sum.y, sum.z, sum.w};
  UNROLLED for (int e = 0; e < 4; ++e) {
    if (column + e < columns) update_element(c + c_offset + row * ldc + column + e, alpha, totals[e], beta);
  }
}
