// A device works through the tiles in waves, one tile for each compute unit, and a last wave with few tiles
// leaves most of the units idle. With SPLIT, each tile of that wave is cut along k into parts, which go to
// work-groups of their own. A second launch adds the parts up in a fixed order, so every run gives the same bits.
//
// The launch then has one dimension:
//
//     work-groups   | whole tiles | part 0 of each cut tile | part 1 of each cut tile | …
//
// A kernel includes blocks.cl first, takes SPLIT_PARAMETERS, and asks `assignment_of` and `target_of`.

#ifndef HOST_PARTS  // tunable: 0 1 2 4 8
#define HOST_PARTS 0  // of each tile in the last wave; 0 leaves that to the host, and 1 cuts none
#endif

#if HOST_PARTS < 0 || HOST_PARTS > 4096
#error "HOST_PARTS must be from 0 to 4096"
#endif

// There are `whole` tiles, and `cut` more in parts that are `depth` long. `parts` has a tile for each part.
typedef struct {
  int whole, cut, depth;
  global Element* parts;
} Waves;

#if !defined(SPLIT)
#define SPLIT 0
#endif
#if SPLIT
#define SPLIT_PARAMETERS , int whole, int cut, int depth, global Real* parts
#define WAVES ((Waves){whole, cut, depth, parts})
#else
#define SPLIT_PARAMETERS
#define WAVES ((Waves){0, 0, 0, 0})
#endif

INLINE int2 tile_in(int m, int n, int number) {
  return place_of_tile(number, (n + TILE_X - 1) / TILE_X, (m + TILE_Y - 1) / TILE_Y);
}

// A work-group's tile, and its stretch of k.
typedef struct {
  int top, left, first, depth;
} Assignment;

// Neighbouring work-groups have the same part of different tiles, so that they share A and B in the cache.
INLINE Assignment assignment_of(Waves waves, int m, int n, int k) {
  if (!SPLIT) {
    const int across = get_num_groups(0);
    const int2 tile = place_of_tile(get_group_id(1) * across + get_group_id(0), across, get_num_groups(1));
    return (Assignment){tile.y * TILE_Y, tile.x * TILE_X, 0, k};
  }
  const int part = (int)get_group_id(0) - waves.whole;
  const int2 tile = tile_in(m, n, part < 0 ? (int)get_group_id(0) : waves.whole + part % waves.cut);
  const int first = part < 0 ? 0 : part / waves.cut * waves.depth;
  return (Assignment){tile.y * TILE_Y, tile.x * TILE_X, first, part < 0 ? k : min(waves.depth, k - first)};
}

// Where a work-group's sums go. `rows` and `columns` exist from the corner on.
typedef struct {
  Real alpha, beta;
  global Element* corner;
  long ld;
  int rows, columns;
} Target;

// A whole tile goes to C. A part goes unscaled to its tile in `parts`, whose rows are written whole.
INLINE Target target_of(Waves waves, Target in_c) {
  const int part = (int)get_group_id(0) - waves.whole;
  if (!SPLIT || part < 0) return in_c;
  return (Target){1, 0, waves.parts + (long)part * (TILE_Y * TILE_X), TILE_X, in_c.rows, TILE_X};
}

// `write_block` for a block that starts at this row and column of the tile.
INLINE void write_to(Target to, Vector sums[BLOCK_ROWS][BLOCK_VECTORS], int row, int column, int row_step,
                     int column_step) {
  write_block(sums, to.alpha, to.beta, to.corner + row * to.ld + column, to.ld, row_step, column_step, to.rows - row,
              to.columns - column);
}

#if SPLIT

#define ADDERS (DEVICE_MAX_GROUP >= 256 ? 256 : DEVICE_MAX_GROUP >= 32 ? 32 : 1)

// Adds up the `count` parts of cut tile get_group_id(1). A vector has `hands` work-items, a power of two, which
// take its parts in turn: one alone would wait for memory once for every few of them.
__attribute__((reqd_work_group_size(ADDERS, 1, 1)))
kernel void add_parts(int m, int n, Real alpha, Real beta, global Real* c, ulong c_offset, long ldc, int whole,
                      int cut, int count, int hands, global const Real* restrict parts) {
  local Vector sums[ADDERS];
  const int id = get_local_id(0);
  const int vectors = ADDERS / hands;
  const int hand = id / vectors;
  const int element = (get_group_id(0) * vectors + id % vectors) * WIDTH;
  const int2 tile = tile_in(m, n, whole + get_group_id(1));
  const int i = tile.y * TILE_Y + element / TILE_X;
  const int j = tile.x * TILE_X + element % TILE_X;
  const bool inside = element < TILE_Y * TILE_X && i < m && j < n;

  parts += get_group_id(1) * (TILE_Y * TILE_X) + element;
  Vector sum = 0;
  if (inside) {
    // A whole vector is read even at the edge of C, so that the loads need no branch and can overlap.
#pragma unroll 4
    for (int part = hand; part < count; part += hands)
      sum += *(global const Vector*)(parts + (long)part * cut * (TILE_Y * TILE_X));
  }
  sums[id] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!inside || hand != 0) return;

  for (int other = 1; other < hands; ++other) sum += sums[id + other * vectors];
  sum *= alpha;
  if (beta != 0) sum += beta * load_vector(&C(i, j), n - j);
  store_vector(sum, &C(i, j), n - j);
}

#endif
