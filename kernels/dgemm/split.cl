// A device works through the tiles in waves, one tile for each compute unit, and a last wave with few tiles
// leaves most of the units idle. With SPLIT, each tile of that wave is cut along k into parts, which go to
// work-groups of their own. A second launch adds the parts up in a fixed order, so every run gives the same bits.
//
// A kernel takes SPLIT_PARAMETERS, starts with TAKE_WORK, and calls DIVERT_PART before it writes to C.
// It includes blocks.cl first.

#ifndef TILE_PARTS  // tunable: 0 1 2 4 8
#define TILE_PARTS 0  // of each tile in the last wave; 0 leaves that to the host
#endif
#define TILE_CUTTABLE 1  // tells the host that this kernel takes SPLIT

#if TILE_PARTS < 0 || TILE_PARTS > 4096
#error "TILE_PARTS must be from 0 to 4096"
#endif

#if SPLIT

// The launch has one dimension. Its first `whole` work-groups take a whole tile each. The others take `depth`
// of k in one of the `cut` tiles that remain, and leave their sums in `parts`, which has a tile for each of them.
#define SPLIT_PARAMETERS , int whole, int cut, int depth, global Real* parts

#define PART_NUMBER ((int)get_group_id(0) - whole)
#define PLACE_OF(number) place_of_tile(number, (n + TILE_X - 1) / TILE_X, (m + TILE_Y - 1) / TILE_Y)

// Declares `tile`, and narrows the product to this work-group's part of k. Neighbouring work-groups have the
// same part of different tiles, so that they share A and B in the cache.
#define TAKE_WORK(tile)                                                                       \
  const int2 tile = PLACE_OF(PART_NUMBER < 0 ? (int)get_group_id(0) : whole + PART_NUMBER % cut); \
  if (PART_NUMBER >= 0) {                                                                     \
    const int skipped = PART_NUMBER / cut * depth;                                            \
    a_offset += TRANS_A ? skipped * lda : skipped;                                            \
    b_offset += TRANS_B ? skipped : skipped * ldb;                                            \
    k = min(depth, k - skipped);                                                              \
  }

// Makes C(top, left) the corner of this work-group's tile in `parts`, whose rows are written whole.
#define DIVERT_PART(top, left)                                         \
  if (PART_NUMBER >= 0) {                                              \
    alpha = 1, beta = 0, c = parts, ldc = TILE_X, n = (left) + TILE_X; \
    c_offset = ((long)PART_NUMBER * TILE_Y - (top)) * TILE_X - (left); \
  }

#define TILE_ADDERS (DEVICE_MAX_GROUP >= 256 ? 256 : DEVICE_MAX_GROUP >= 32 ? 32 : 1)

// Adds up the `count` parts of cut tile get_group_id(1). A vector has `hands` work-items, a power of two, which
// take its parts in turn: one alone would wait for memory once for every few of them.
__attribute__((reqd_work_group_size(TILE_ADDERS, 1, 1)))
kernel void add_parts(int m, int n, Real alpha, Real beta, global Real* c, ulong c_offset, long ldc, int whole,
                      int cut, int count, int hands, global const Real* restrict parts) {
  local Vector sums[TILE_ADDERS];
  const int id = get_local_id(0);
  const int vectors = TILE_ADDERS / hands;
  const int hand = id / vectors;
  const int element = (get_group_id(0) * vectors + id % vectors) * WIDTH;
  const int2 tile = PLACE_OF(whole + get_group_id(1));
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

#else

#define SPLIT_PARAMETERS
#define TAKE_WORK(tile) const int2 tile = tile_of_group()
#define DIVERT_PART(top, left)

#endif
