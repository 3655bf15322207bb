// k runs along the rows of the stored matrix, so each element of Y is the dot product of a row and a vector.
// A team reads BLOCK rows side by side, which then share its loads of X.
//
//     row 0   | hand 0 | hand 1 | hand 0 | hand 1 | …
//     row 1   | hand 0 | hand 1 | hand 0 | hand 1 | …      each cell is WIDTH elements
//
// WIDTH is at most k. Where it is above 1, the elements of a vector of X are neighbours.
//
// A SKEWED row has its cells where they are aligned. They form its body, which is equally long in every row. The
// few elements at its two ends go to one hand each.
//
//     row 0   |       body       |      tail     |
//     row 1   | head |       body       |  tail  |
#define K_ALONG_ROWS 1
#include "gemv/packed.cl"

#define STRIDE (HANDS * WIDTH)
#define ROUND (STEPS * STRIDE)
#define STAY_IN_STEP false

typedef struct {
  Packed of_rows[STEPS][BLOCK], of_x[STEPS][VECTORS];
} Round;
typedef Dot Sums[BLOCK][VECTORS];

// The cell from x[i] on, or else zeros. Beside a SKEWED row it is not aligned, so it is loaded word by word, which
// the cache makes cheap. Halves may start in the middle of a word, and then end in a fifth.
INLINE Packed cell_of_x(global const Element* x, long i, bool inside) {
#if SKEWED
  const uint odd = ELEMENT_BYTES == 2 ? (size_t)x / 2 % 2 : 0;
  global const uint* words = (global const uint*)(x - odd + i);
  const uint4 low = inside ? vload4(0, words) : (uint4)0;
  const uint4 high = (uint4)(low.yzw, inside && odd ? words[4] : 0);
  return convert_uint4(upsample(high, low) >> 16 * odd);
#else
  return inside ? load_packed(x + i) : (Packed)0;
#endif
}

// Starts at element p of the rows. A cell that would pass their end is zero.
INLINE void fetch(Round* round, Shape shape, global const Element* rows, global const Element* x, uint p, bool whole) {
  const long x_step = WIDTH == 1 ? shape.x.step : 1;
  rows += p;
  x += p * x_step;
  FOR_EACH(s, STEPS) {
    const bool inside = whole || p + s * STRIDE + WIDTH <= shape.k;
    FOR_EACH(i, BLOCK) round->of_rows[s][i] = inside ? load_packed(rows + i * shape.ld + s * STRIDE) : (Packed)0;
    FOR_EACH(v, VECTORS) round->of_x[s][v] = cell_of_x(x, v * shape.x.apart + s * STRIDE * x_step, inside);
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
  const uint top = start_of_span(shape.m) + team * BLOCK;
  global const Element* rows = matrix + shape.offset + top * shape.ld;
  x += shape.x.offset;
  prepare_to_finish(shape.m, slots);

  const uint head = -skew_of(shape, top, 0) % WIDTH;
  Shape body = shape;
  body.k = (shape.k / WIDTH - SKEWED) * WIDTH;
#if SKEWED  // These loads start with the body's, so that nothing waits for them alone.
  const uint p = hand < head ? hand : hand + body.k;
  const bool has_end = PART == 0 && hand < shape.k - body.k;
  const Single end = has_end ? rows[p] : 0, end_of_x = has_end ? x[p] : 0;
#endif

  Sums sums;
  FOR_EACH(i, BLOCK) FOR_EACH(v, VECTORS) sums[i][v] = 0;
  sum_along_k(sums, body, rows + head, x + head, hand * WIDTH);

  local Real* cell = cell_of(table, team, hand);
  FOR_EACH(i, BLOCK) FOR_EACH(v, VECTORS) cell[i * VECTORS + v] = total_of(sums[i][v]);
#if SKEWED
  *cell += real_of(end) * real_of(end_of_x);
#elif DEVICE_CPU  // there a part of a cell may be left over
  for (uint p = body.k; p < shape.k; ++p) {
    FOR_EACH(i, BLOCK) FOR_EACH(v, VECTORS)
      cell[i * VECTORS + v] += load_element(rows + i * shape.ld + p) * load_element(x + v * shape.x.apart + p);
  }
#endif
  finish(table, shape, alpha, beta, y, slots);
}
