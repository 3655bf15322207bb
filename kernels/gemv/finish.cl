// Adds up the sums of each team's hands, and writes the totals to Y. In local memory the sums of a work-group form
// a table, whose columns are added by as many work-items as there are to spare:
//
//     hand 0   | team 0 | team 1 |      each cell has LENGTH × VECTORS sums
//     hand 1   | team 0 | team 1 |
#include "gemv/common.cl"
#include "gemv/meet.cl"

#define SUMS (LENGTH * VECTORS)
#define COLUMNS (SPAN * VECTORS)
#define TABLE_SIZE (ITEMS * SUMS)
// The rows that a first stage leaves.
#define FEWER (HANDS >= 16 * SUMS ? 16 : HANDS >= 8 * SUMS ? 8 : HANDS >= 4 * SUMS ? 4 : HANDS >= 2 * SUMS ? 2 : HANDS)

// Where a work-item leaves its sum for element i of vector v, at i · VECTORS + v.
INLINE local Real* cell_of(local Real* table, int team, int hand) { return table + (hand * TEAMS + team) * SUMS; }

// A hand's sums for the work-group's span. With a spare team, its cells start a little before that.
INLINE local Real* row_of(local Real* table, Shape shape, int hand) {
  return cell_of(table, 0, hand) + (SPARE_TEAMS ? skew_of(shape, hand, start_of_span(shape.m)) : 0);
}

// A work-group that is soon done calls this first, or it would wait for memory once more at its end.
INLINE void prepare_to_finish(uint m, global Slot* slots) {
  const uint id = get_local_id(0);
  if (id < COLUMNS) prefetch_slot(PART, slots + start_of_span(m) * VECTORS + id, m * VECTORS);
}

// The whole work-group calls this, once each work-item has filled its cell.
INLINE void finish(local Real* table, Shape shape, Real alpha, Real beta, global Element* y, global Slot* slots) {
  const uint id = get_local_id(0);
  if (ITEMS > 1) barrier(CLK_LOCAL_MEM_FENCE);
  if (FEWER < HANDS) {
    const int row = id / COLUMNS, column = id % COLUMNS;
    if (row < FEWER) {
      Real total = 0;
      FOR_EACH(i, HANDS / FEWER) total += row_of(table, shape, row + i * FEWER)[column];
      row_of(table, shape, row)[column] = total;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll 1
  for (uint left = 0; left < COLUMNS; left += ITEMS) {
    const uint column = left + id;
    const uint i = start_of_span(shape.m) + column / VECTORS, v = column % VECTORS;
    const bool is_overlap = shape.m % SPAN != 0 && i < SPAN_NUMBER * SPAN;
    if (column >= COLUMNS || is_overlap) continue;
    Real total = 0;
    FOR_EACH(row, FEWER) total += row_of(table, shape, row)[column];
    if (meet(&total, PART, slots + i * VECTORS + v, shape.m * VECTORS))
      update_element(y + shape.y.offset + i * shape.y.step + v * shape.y.apart, alpha, total, beta);
  }
}
