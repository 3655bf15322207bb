// Adds up the parts of a product that was cut along k, in a fixed order, so that every run gives the same bits.
// A part is `rows` rows of `columns` sums, each row padded to a multiple of 8. The host defines ELEMENT_BYTES, ITEMS
// and HANDS: as in common.cl, the hands of a team take the parts in turn, here for four neighbouring sums.
#define VECTORS 1
#define SUMS 4
#include "gemv/common.cl"

#if ELEMENT_BYTES == 8
typedef double4 Four;
#else
typedef float4 Four;
#endif

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void add_parts(int rows, int columns, int count, global const Four* restrict parts, Real alpha, Real beta,
                      global Element* to, ulong offset, long row_step, long column_step) {
  local Real shared[SHARED_SUMS];
  const int hand = (uint)get_local_id(0) / TEAMS;
  const uint across = (columns + 7) / 8 * 2;
  const uint number = get_group_id(0) * TEAMS + (uint)get_local_id(0) % TEAMS;
  const int row = number / across;
  const int column = number % across * 4;
  const bool inside = row < rows && column < columns;

  Four sum = 0;
#pragma unroll 4
  for (int part = hand; part < (inside ? count : 0); part += HANDS) sum += parts[(size_t)part * rows * across + number];
  Real totals[4] = {sum.x, sum.y, sum.z, sum.w};
  add_hands(totals, shared, hand, TEAMS);
  if (!inside || hand != 0) return;
  FOR_EACH(e, 4) {
    if (column + e < columns) update_element(to + offset + row * row_step + (column + e) * column_step, alpha, totals[e], beta);
  }
}
