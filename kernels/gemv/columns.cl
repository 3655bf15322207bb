// k runs down the columns of the stored matrix, so Y is a weighted sum of its rows. The teams of a work-group
// lie side by side, so that they read neighbouring elements, and the hands of a team take the rows in turn.
//
//     hand 0   | team 0 | team 1 | team 0 | team 1 |      a BLOCK of 2; each cell is WIDTH elements
//     hand 1   | team 0 | team 1 | team 0 | team 1 |
//
// m is at least WIDTH. A cell that would pass the end of a row moves back, and overlaps the one before it.
#define SUMS (BLOCK * VECTORS * WIDTH)
#include "gemv/vectors.cl"

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void gemv(GEMV_PARAMETERS) {
  local Real shared[SHARED_SUMS];
  const int hand = (uint)get_local_id(0) / TEAMS;
  const int left = (get_group_id(0) * BLOCK * TEAMS + (uint)get_local_id(0) % TEAMS) * WIDTH;
  const int first = CUT ? get_group_id(1) * depth : 0;
  const int end = CUT ? min(k, first + depth) : k;
  int cells[BLOCK];
  FOR_EACH(j, BLOCK) cells[j] = min(left + j * TEAMS * WIDTH, m - WIDTH);
  matrix += matrix_offset;
  x += x_offset;

  Vector sums[BLOCK][VECTORS];
  FOR_EACH(j, BLOCK) FOR_EACH(v, VECTORS) sums[j][v] = 0;
  int p = first + hand;
  for (; p + (STEPS - 1) * HANDS < end; p += STEPS * HANDS) {
    Packed of_rows[STEPS][BLOCK];
    FOR_EACH(s, STEPS) FOR_EACH(j, BLOCK) of_rows[s][j] = load_packed(matrix + (p + s * HANDS) * ld + cells[j]);
    FOR_EACH(s, STEPS) FOR_EACH(v, VECTORS) {
      const Real weight = load_element(x + (p + s * HANDS) * x_step + v * x_apart);
      FOR_EACH(j, BLOCK) sums[j][v] += weight * unpack(of_rows[s][j]);
    }
  }
  for (; p < end; p += HANDS) {
    FOR_EACH(j, BLOCK) FOR_EACH(v, VECTORS)
      sums[j][v] += load_element(x + p * x_step + v * x_apart) * unpack(load_packed(matrix + p * ld + cells[j]));
  }

  Real totals[SUMS];
  FOR_EACH(j, BLOCK) FOR_EACH(v, VECTORS) spread(sums[j][v], totals + (j * VECTORS + v) * WIDTH);
  add_hands(totals, shared, hand, TEAMS);
  if (hand != 0) return;
  FOR_EACH(j, BLOCK) FOR_EACH(v, VECTORS) FOR_EACH(e, WIDTH) {
    const int i = cells[j] + e;
    const Real total = totals[(j * VECTORS + v) * WIDTH + e];
    if (i < left + j * TEAMS * WIDTH) continue;  // another cell has this element
    if (CUT) {
      parts[part_index(m, i, v)] = total;
    } else {
      update_element(y + y_offset + i * y_step + v * y_apart, alpha, total, beta);
    }
  }
}
