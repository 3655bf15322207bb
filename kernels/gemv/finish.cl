// Adds up the sums of each team's hands, and writes the totals to Y. In local memory the sums of a work-group form
// a table, whose columns are added by as many work-items as there are to spare:
//
//     hand 0   | team 0 | team 1 |      each cell has LENGTH × VECTORS sums
//     hand 1   | team 0 | team 1 |
#include "gemv/common.cl"
#include "gemv/meet.cl"

#define SUMS (LENGTH * VECTORS)
#define COLUMNS (TEAMS * SUMS)
#define TABLE_SIZE (HANDS * COLUMNS)
// The rows that a first stage leaves.
#define FEWER (HANDS >= 16 * SUMS ? 16 : HANDS >= 8 * SUMS ? 8 : HANDS >= 4 * SUMS ? 4 : HANDS >= 2 * SUMS ? 2 : HANDS)

INLINE Real add_up(local const Real* first, int count, int apart) {
  Real total = first[0];
  UNROLLED for (int i = 1; i < count; ++i) total += first[i * apart];
  return total;
}

// Where a work-item leaves its sum for element i of vector v, at i · VECTORS + v.
INLINE local Real* cell_of(local Real* table, uint team, uint hand) { return table + hand * COLUMNS + team * SUMS; }

// The whole work-group calls this, once each work-item has filled its cell.
INLINE void finish(local Real* table, Shape shape, Real alpha, Real beta, global Element* y, global Slot* slots) {
  const uint id = get_local_id(0);
  if (ITEMS > 1) barrier(CLK_LOCAL_MEM_FENCE);
  if (FEWER < HANDS) {
    if (id < FEWER * COLUMNS) table[id] = add_up(table + id, HANDS / FEWER, FEWER * COLUMNS);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll 1
  for (uint left = 0; left < COLUMNS; left += ITEMS) {
    const uint column = left + id;
    const uint i = start_of_span(shape.m) + column / VECTORS, v = column % VECTORS;
    const bool is_overlap = shape.m % SPAN != 0 && i < (uint)get_group_id(0) * SPAN;
    if (column >= COLUMNS || is_overlap) continue;
    Real total = add_up(table + column, FEWER, COLUMNS);
    if (meet(&total, PART, slots + i * VECTORS + v, shape.m * VECTORS))
      update_element(y + shape.y.offset + i * shape.y.step + v * shape.y.apart, alpha, total, beta);
  }
}
