// Brings the slabs of register.cl from global to local memory. A GPU can start a multiply-add of floats in every
// cycle, so there any other instruction takes the place of one. Each value of LOOPS spends fewer, for more code:
//
//   1   takes the slabs in order, and tests each against the edges of the matrices.
//   2   takes the last slab first, since only that one can be short. The others need no test that changes,
//       and only move two pointers on.
//   3   does the same, and adds a copy of the loop with no test at all, for tiles that are `whole`.
#include "dgemm/slabs.cl"

#if LOOPS < 1 || LOOPS > 3
#error "LOOPS must be 1, 2 or 3"
#endif

typedef Real ASlab[DEPTH * PITCH(TILE_Y)];
typedef Real BSlab[DEPTH * PITCH(TILE_X)];

typedef struct {
  global const Element* next;  // from LOOPS 2 on, this work-item's first vector in the next slab
  long ld;
  int side_left;  // the rows of A or the columns of B that exist from the tile's corner on
} Source;

typedef struct {
  Source a, b;
  int slabs_left;  // to deliver
  Stored a_held[HELD(TILE_Y)], b_held[HELD(TILE_X)];
} Feed;

INLINE long slab_step(Source of, bool k_along_rows) { return k_along_rows ? DEPTH : DEPTH * of.ld; }

// Fetches the slabs whose corners are `a` and `b`, and of which `depth` steps along k exist.
INLINE void fetch_tested(Feed* feed, global const Element* a, global const Element* b, int depth) {
  fetch(feed->a_held, a, feed->a.ld, TILE_Y, !TRANS_A, feed->a.side_left, depth);
  fetch(feed->b_held, b, feed->b.ld, TILE_X, TRANS_B, feed->b.side_left, depth);
}

INLINE void move_on(Feed* feed) {
  feed->a.next += slab_step(feed->a, !TRANS_A);
  feed->b.next += slab_step(feed->b, TRANS_B);
}

// Fetches a slab that is not the last. What lies past the matrix's side is skipped, and reaches no stored sum.
// An aligned vector is read whole: a further row follows it.
INLINE void fetch_inner(Stored* held, Source from, int side, bool k_along_rows, bool whole) {
  const int rows_in_round = WIDTH * ITEMS / (k_along_rows ? DEPTH : side);
  FOR_EACH_HELD(i, side) {
    const int count = whole ? WIDTH : from.side_left - place_of(i, side, k_along_rows).x;
    global const Element* vector = from.next + i * rows_in_round * from.ld;
    if (ALIGNED || k_along_rows) {
      if (count > 0) held[i] = load_vector(vector, WIDTH);
    } else {
      held[i] = load_vector(vector, count);
    }
  }
}

INLINE long first_vector(Source of, int side, bool k_along_rows) {
  const int2 at = place_of(0, side, k_along_rows);
  return k_along_rows ? at.x * of.ld + at.y : at.y * of.ld + at.x;
}

// Fetches the first slab. `a` and `b` point at the tile's corners.
INLINE void start_feed(Feed* feed, global const Element* a, long lda, int rows, global const Element* b, long ldb,
                       int columns, int k) {
  feed->a = (Source){0, lda, rows};
  feed->b = (Source){0, ldb, columns};
  feed->slabs_left = (k + DEPTH - 1) / DEPTH;
  const int first = LOOPS == 1 ? 0 : feed->slabs_left - 1;
  fetch_tested(feed, a + first * slab_step(feed->a, !TRANS_A), b + first * slab_step(feed->b, TRANS_B), k - first * DEPTH);
  if (LOOPS >= 2) {
    feed->a.next = a + first_vector(feed->a, TILE_Y, !TRANS_A);
    feed->b.next = b + first_vector(feed->b, TILE_X, TRANS_B);
  }
}

// Puts the held slab in local memory for the whole work-group. From LOOPS 2 on, the next loads start at once,
// a whole round before their use. Within one round, a compiler would move them close to that use to save registers.
INLINE void deliver(Feed* feed, local Real* a_slab, local Real* b_slab, bool whole) {
  stash(feed->a_held, a_slab, TILE_Y, !TRANS_A);
  stash(feed->b_held, b_slab, TILE_X, TRANS_B);
  --feed->slabs_left;
  if (LOOPS >= 2) {
    if (!whole && feed->slabs_left <= 0) feed->a.side_left = feed->b.side_left = 0;
    fetch_inner(feed->a_held, feed->a, TILE_Y, !TRANS_A, whole);
    fetch_inner(feed->b_held, feed->b, TILE_X, TRANS_B, whole);
    move_on(feed);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
