// k runs along the rows of the stored matrix, so each element of Y is the dot product of a row and a vector.
// A team reads BLOCK rows side by side, which then share its loads of X.
//
//     row 0   | hand 0 | hand 1 | hand 0 | hand 1 | …
//     row 1   | hand 0 | hand 1 | hand 0 | hand 1 | …      each cell is WIDTH elements
//
// WIDTH is at most k. Where it is above 1, the elements of a vector of X are neighbours.
#define LENGTH BLOCK
#include "gemv/packed.cl"

#define STRIDE (HANDS * WIDTH)
#define ROUND (STEPS * STRIDE)
#define STAY_IN_STEP false

typedef struct {
  Packed of_rows[STEPS][BLOCK], of_x[STEPS][VECTORS];
} Round;
typedef Dot Sums[BLOCK][VECTORS];

// Starts at element p of the rows. A cell that would pass their end is zero.
INLINE void fetch(Round* round, Shape shape, global const Element* rows, global const Element* x, uint p, bool whole) {
  const long x_step = WIDTH == 1 ? shape.x.step : 1;
  rows += p;
  x += p * x_step;
  FOR_EACH(s, STEPS) {
    const bool inside = whole || p + s * STRIDE + WIDTH <= shape.k;
    FOR_EACH(i, BLOCK) round->of_rows[s][i] = inside ? load_packed(rows + i * shape.ld + s * STRIDE) : (Packed)0;
    FOR_EACH(v, VECTORS)
      round->of_x[s][v] = inside ? load_packed(x + v * shape.x.apart + s * STRIDE * x_step) : (Packed)0;
  }
}

INLINE void multiply(Sums sums, const Round* round) {
  FOR_EACH(s, STEPS) FOR_EACH(i, BLOCK) FOR_EACH(v, VECTORS)
    sums[i][v] = add_products(sums[i][v], unpack(round->of_rows[s][i]), unpack(round->of_x[s][v]));
}

#include "gemv/rounds.cl"

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void gemv(GEMV_PARAMETERS) {
  local Real table[TABLE_SIZE] __attribute__((aligned(16)));
  const Shape shape = shape_of(SHAPE);
  const uint hand = (uint)get_local_id(0) % HANDS, team = TEAMS > 1 ? (uint)get_local_id(0) / HANDS : 0;
  global const Element* rows = matrix + shape.offset + (start_of_span(shape.m) + team * BLOCK) * shape.ld;
  x += shape.x.offset;

  Sums sums;
  FOR_EACH(i, BLOCK) FOR_EACH(v, VECTORS) sums[i][v] = 0;
  sum_along_k(sums, shape, rows, x, hand * WIDTH);

  local Real* cell = cell_of(table, team, hand);
  FOR_EACH(i, BLOCK) FOR_EACH(v, VECTORS) cell[i * VECTORS + v] = total_of(sums[i][v]);
#if DEVICE_CPU  // only there may a part of a cell be left over
  for (uint p = shape.k - shape.k % WIDTH; p < shape.k; ++p) {
    FOR_EACH(i, BLOCK) FOR_EACH(v, VECTORS)
      cell[i * VECTORS + v] += load_element(rows + i * shape.ld + p) * load_element(x + v * shape.x.apart + p);
  }
#endif
  finish(table, shape, alpha, beta, y, slots);
}
