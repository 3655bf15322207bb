// k runs down the columns of the stored matrix, so Y is a weighted sum of its rows. The teams of a work-group
// lie side by side, so that they read neighbouring elements, and the hands of a team take the rows in turn.
//
//     hand 0   | team 0 | team 1 | team 2 | team 3 |      each cell is BLOCK × WIDTH elements
//     hand 1   | team 0 | team 1 | team 2 | team 3 |
//
// Where the rows are SKEWED, each hand moves back to an aligned load. HANDS is a multiple of WIDTH, so that is
// equally far in all its rows. A spare team makes up for it, and the sums outside the span are dropped.
//
//                  |<--------- the span -------->|
//     hand 0       | team 0  | team 1  | team 2  | team 3  |
//     hand 1     | team 0  | team 1  | team 2  | team 3  |
//     hand 2   | team 0  | team 1  | team 2  | team 3  |
#define K_ALONG_ROWS 0
#include "gemv/packed.cl"

#define ROUND (STEPS * HANDS)
#define STAY_IN_STEP (WIDTH > 1)  // memory is faster when the hands read rows that are close together

typedef struct {
  Packed of_rows[STEPS][BLOCK];
  Single of_x[STEPS][VECTORS];
} Round;
typedef Vector Sums[BLOCK][VECTORS];

// Starts at row p. A row past the last is zero.
INLINE void fetch(Round* round, Shape shape, global const Element* columns, global const Element* x, uint p,
                  bool whole) {
  columns += p * shape.ld;
  x += p * shape.x.step;
  FOR_EACH(s, STEPS) {
    const bool inside = whole || p + s * HANDS < shape.k;
    FOR_EACH(j, BLOCK)
      round->of_rows[s][j] = inside ? load_packed(columns + s * HANDS * shape.ld + j * WIDTH) : (Packed)0;
    FOR_EACH(v, VECTORS) round->of_x[s][v] = inside ? x[s * HANDS * shape.x.step + v * shape.x.apart] : 0;
  }
}

INLINE void multiply(Sums sums, const Round* round) {
  FOR_EACH(s, STEPS) FOR_EACH(j, BLOCK) FOR_EACH(v, VECTORS)
    sums[j][v] += real_of(round->of_x[s][v]) * unpack(round->of_rows[s][j]);
}

#include "gemv/rounds.cl"

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void gemv(GEMV_PARAMETERS) {
  local Real table[TABLE_SIZE] __attribute__((aligned(16)));
  Shape shape = shape_of(SHAPE);
  const uint id = get_local_id(0), hand = id / TEAMS, team = id % TEAMS;
  global const Element* span = matrix + shape.offset + start_of_span(shape.m);
  x += shape.x.offset;

#if SKEWED  // In the last row, the spare team could pass the end of the matrix. So that row is read by single elements.
  --shape.k;
  const Single last = span[shape.k * shape.ld + id % SPAN], last_of_x = x[shape.k * shape.x.step];
#endif

  Sums sums;
  FOR_EACH(j, BLOCK) FOR_EACH(v, VECTORS) sums[j][v] = 0;
  sum_along_k(sums, shape, span - skew_of(shape, hand, start_of_span(shape.m)) + team * LENGTH, x, hand);

  local Real* cell = cell_of(table, team, hand);
  FOR_EACH(j, BLOCK) FOR_EACH(v, VECTORS) {
    Real lanes[WIDTH];
    spread(sums[j][v], lanes);
    FOR_EACH(e, WIDTH) cell[(j * WIDTH + e) * VECTORS + v] = lanes[e];
  }
#if SKEWED
  barrier(CLK_LOCAL_MEM_FENCE);
  if (PART == 0 && id < SPAN) row_of(table, shape, 0)[id] += real_of(last) * real_of(last_of_x);
#endif
  finish(table, shape, alpha, beta, y, slots);
}
