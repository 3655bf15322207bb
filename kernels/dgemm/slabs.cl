// How `vector` and `register` move A and B, 16 bytes at a time: `fetch` takes a slab from global memory into
// registers, `stash` puts it in local memory, and `read_vectors` takes one step along k from there.
#include "dgemm/blocks.cl"

#define ITEMS_Y (TILE_Y / BLOCK_ROWS)
#define ITEMS_X (TILE_X / BLOCK_PAIRS / 2)
#define ITEMS (ITEMS_Y * ITEMS_X)

// A slab is DEPTH × side elements, with side = TILE_Y for A and TILE_X for B. In local memory, k always picks
// the row, so that one vector holds several of a work-item's operands. In global memory k may run along the
// rows; such a slab is turned round on its way in. At a DEPTH of 8, the spare vector on each row puts all of
// those writes in different banks.
#define PITCH(side) ((side) + WIDTH)
#define HELD(side) (DEPTH * (side) / WIDTH / ITEMS)  // the vectors that one work-item moves
// The loop's own bound is a constant even before it is inlined, or NVIDIA's compiler may not unroll it.
#define FOR_EACH_HELD(i, side) \
  UNROLLED for (int i = 0; i < HELD(TILE_Y > TILE_X ? TILE_Y : TILE_X); ++i) if (i < HELD(side))
#include "dgemm/slab_limits.cl"

// A work-item's place among those of its group. Every four form a 2×2 square, and every 32 a patch of 4×8.
// They then ask local memory for few distinct addresses, and it serves the ones they share at once.
#define PLACE_X(id) ((id) / 32 % (ITEMS_X / 8) * 8 + (id) / 4 % 4 * 2 + (id) % 2)
#define PLACE_Y(id) ((id) / 32 / (ITEMS_X / 8) * 4 + (id) / 16 % 2 * 2 + (id) / 2 % 2)

// Where a work-item's vector number `i` lies in the slab, as (along the side, along k).
INLINE int2 place_of(int i, int side, bool k_along_rows) {
  const int width = k_along_rows ? DEPTH : side;
  const int column = WIDTH * (int)get_local_id(0) % width;
  const int row = WIDTH * (int)get_local_id(0) / width + i * (WIDTH * ITEMS / width);
  return k_along_rows ? (int2)(row, column) : (int2)(column, row);
}

INLINE void fetch(Stored* held, global const Element* corner, long ld, int side, bool k_along_rows,
                  int side_left, int k_left) {
  if (side_left >= side && k_left >= DEPTH) {
    FOR_EACH_HELD(i, side) {
      const int2 at = place_of(i, side, k_along_rows);
      held[i] = load_vector(corner + (k_along_rows ? at.x * ld + at.y : at.y * ld + at.x), WIDTH);
    }
  } else {
    FOR_EACH_HELD(i, side) {
      const int2 at = place_of(i, side, k_along_rows);
      held[i] = k_along_rows ? load_vector(corner + at.x * ld + at.y, at.x < side_left ? k_left - at.y : 0)
                             : load_vector(corner + at.y * ld + at.x, at.y < k_left ? side_left - at.x : 0);
    }
  }
}

INLINE void stash(const Stored* held, local Real* slab, int side, bool k_along_rows) {
  FOR_EACH_HELD(i, side) {
    const int2 at = place_of(i, side, k_along_rows);
    local Real* to = slab + at.y * PITCH(side) + at.x;
    const Vector vector = widened(held[i]);
    if (k_along_rows) {
      to[0] = vector.x;
      to[PITCH(side)] = vector.y;
#if SINGLE
      to[2 * PITCH(side)] = vector.z;
      to[3 * PITCH(side)] = vector.w;
#endif
    } else {
      *(local Vector*)to = vector;
    }
  }
}

INLINE void read_vectors(Vector* vectors, int count, local const Real* from, int step) {
  UNROLLED for (int i = 0; i < BLOCK_ROWS / WIDTH + BLOCK_VECTORS; ++i) {
    if (i < count) vectors[i] = *(local const Vector*)(from + i * step);
  }
}

// `multiply` is one step along k: it adds the product of a column of A and a row of B to the block. Every other
// row or column goes backwards, so that each multiply-add shares an operand with the one before it. Doubles on an
// H100 are 1% faster by columns; a CPU needs the rows, for their vectors.
#if SINGLE || DEVICE_CPU

INLINE void multiply_two_rows(Vector* upper, Vector* lower, Real upper_a, Real lower_a, const Vector* b) {
  UNROLLED for (int j = 0; j < BLOCK_VECTORS; ++j) upper[j] += upper_a * b[j];
  UNROLLED for (int j = BLOCK_VECTORS - 1; j >= 0; --j) {
#if SINGLE
    lower[j].w += lower_a * b[j].w;
    lower[j].z += lower_a * b[j].z;
#endif
    lower[j].y += lower_a * b[j].y;
    lower[j].x += lower_a * b[j].x;
  }
}

INLINE void multiply(Vector sums[BLOCK_ROWS][BLOCK_VECTORS], const Vector* a, const Vector* b) {
  UNROLLED for (int i = 0; i < BLOCK_ROWS / WIDTH; ++i) {
    multiply_two_rows(sums[WIDTH * i], sums[WIDTH * i + 1], a[i].x, a[i].y, b);
#if SINGLE
    multiply_two_rows(sums[WIDTH * i + 2], sums[WIDTH * i + 3], a[i].z, a[i].w, b);
#endif
  }
}

#else

INLINE void multiply(Vector sums[BLOCK_ROWS][BLOCK_VECTORS], const Vector* a, const Vector* b) {
  UNROLLED for (int j = 0; j < BLOCK_VECTORS; ++j) {
    UNROLLED for (int i = 0; i < BLOCK_ROWS / 2; ++i) {
      sums[2 * i][j].x += a[i].x * b[j].x;
      sums[2 * i + 1][j].x += a[i].y * b[j].x;
    }
    UNROLLED for (int i = BLOCK_ROWS / 2 - 1; i >= 0; --i) {
      sums[2 * i + 1][j].y += a[i].y * b[j].y;
      sums[2 * i][j].y += a[i].x * b[j].y;
    }
  }
}

#endif
