// k runs along the rows of the stored matrix, so each element of Y is the dot product of a row and a vector.
// A team reads BLOCK rows side by side, which then share its loads of X. With a WIDTH above 1, x_step is 1.
//
//     row 0   | hand 0 | hand 1 | hand 0 | hand 1 | …
//     row 1   | hand 0 | hand 1 | hand 0 | hand 1 | …      each cell is WIDTH elements
#define SUMS (BLOCK * VECTORS)
#include "gemv/vectors.cl"

#define STRIDE (HANDS * WIDTH)

INLINE Real total_of(Vector vector) {
  Real lanes[WIDTH], total = 0;
  spread(vector, lanes);
  FOR_EACH(i, WIDTH) total += lanes[i];
  return total;
}

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void gemv(GEMV_PARAMETERS) {
  local Real shared[SHARED_SUMS];
  const int hand = (uint)get_local_id(0) % HANDS;
  const int top = (get_group_id(0) * TEAMS + (uint)get_local_id(0) / HANDS) * BLOCK;
  const int first = CUT ? get_group_id(1) * depth : 0;
  const int end = CUT ? min(k, first + depth) : k;
  const int whole_end = end - end % WIDTH;
  global const Element* rows[BLOCK];
  FOR_EACH(i, BLOCK) rows[i] = matrix + matrix_offset + min(top + i, m - 1) * ld;
  x += x_offset;

  Vector sums[BLOCK][VECTORS];
  FOR_EACH(i, BLOCK) FOR_EACH(v, VECTORS) sums[i][v] = 0;
  for (int p = first + hand * WIDTH; p < whole_end; p += STEPS * STRIDE) {
    Packed of_rows[STEPS][BLOCK], of_x[STEPS][VECTORS];
    FOR_EACH(s, STEPS) {
      const bool inside = s == 0 || p + s * STRIDE < whole_end;
      global const Element* from = x + (p + s * STRIDE) * (WIDTH == 1 ? x_step : 1);
      FOR_EACH(i, BLOCK) of_rows[s][i] = inside ? load_packed(rows[i] + p + s * STRIDE) : (Packed)0;
      FOR_EACH(v, VECTORS) of_x[s][v] = inside ? load_packed(from + v * x_apart) : (Packed)0;
    }
    FOR_EACH(s, STEPS) FOR_EACH(i, BLOCK) FOR_EACH(v, VECTORS) sums[i][v] += unpack(of_rows[s][i]) * unpack(of_x[s][v]);
  }

  Real totals[SUMS];
  FOR_EACH(i, BLOCK) FOR_EACH(v, VECTORS) totals[i * VECTORS + v] = total_of(sums[i][v]);
  for (int p = whole_end + hand; p < end; p += HANDS) {
    FOR_EACH(i, BLOCK) FOR_EACH(v, VECTORS)
      totals[i * VECTORS + v] += load_element(rows[i] + p) * load_element(x + p + v * x_apart);
  }

  add_hands(totals, shared, hand, 1);
  if (hand != 0) return;
  FOR_EACH(i, BLOCK) FOR_EACH(v, VECTORS) {
    if (top + i >= m) continue;
    if (CUT) {
      parts[part_index(m, top + i, v)] = totals[i * VECTORS + v];
    } else {
      update_element(y + y_offset + (top + i) * y_step + v * y_apart, alpha, totals[i * VECTORS + v], beta);
    }
  }
}
