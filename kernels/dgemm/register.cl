// Each work-item keeps a block of C in registers, so that 8 + 8 values from local memory feed 64
// multiply-adds. Loads are 16 bytes wide, and local memory has two buffers: the next slabs of A and B are on
// their way while the present ones are multiplied.

#define ROOMY (DEVICE_MAX_GROUP >= 128 && DEVICE_LOCAL_BYTES >= 32768)
#ifndef TILE_Y  // tunable: 32 64 128
#define TILE_Y (ROOMY && SHARE >= 8192 ? 128 : SHARE >= 2048 ? 64 : 32)
#endif
#ifndef TILE_X  // tunable: 32 64 128
#define TILE_X (ROOMY && SHARE >= 4096 ? 64 : 32)
#endif
#ifndef DEPTH  // tunable: 4 8 16
#define DEPTH 8  // of a slab, along k
#endif
#ifndef BLOCK_ROWS  // tunable: 4 8
#define BLOCK_ROWS (TILE_Y >= 64 ? 8 : 4)
#endif
#ifndef BLOCK_PAIRS  // tunable: 1 2 4
#define BLOCK_PAIRS (TILE_X >= 64 ? 4 : 2)
#endif
#include "dgemm/blocks.cl"

#define ITEMS_Y (TILE_Y / BLOCK_ROWS)
#define ITEMS_X (TILE_X / BLOCK_PAIRS / 2)
#define ITEMS (ITEMS_Y * ITEMS_X)

// A slab is DEPTH × side elements, with side = TILE_Y for A and TILE_X for B. In local memory, k always picks
// the row. In global memory it may run along the rows; such a slab is turned round on its way in.
#define PITCH(side) ((side) + 2)
#define PAIRS(side) (DEPTH * (side) / 2 / ITEMS)  // that one work-item moves

// The work-items move a slab in rounds of a pair each. A round takes whole rows, and the slab whole rounds.
#define WHOLE_ROUNDS(side, k_along_rows) \
  (2 * ITEMS % ((k_along_rows) ? DEPTH : (side)) == 0 && DEPTH * (side) % (2 * ITEMS) == 0)

#if TILE_Y < 1 || TILE_Y > 1024 || TILE_X < 1 || TILE_X > 1024 || TILE_Y * TILE_X > 65536
#error "TILE_Y and TILE_X must be from 1 to 1024, and their product at most 65536: the tile stays in registers"
#elif DEPTH < 2 || DEPTH > 128 || DEPTH % 2 != 0
#error "DEPTH must be even, from 2 to 128"
#elif BLOCK_ROWS < 2 || BLOCK_ROWS > 32 || BLOCK_ROWS % 2 != 0
#error "BLOCK_ROWS must be even, from 2 to 32"
#elif BLOCK_PAIRS < 1 || BLOCK_PAIRS > 16
#error "BLOCK_PAIRS must be from 1 to 16"
#elif BLOCK_ROWS * BLOCK_PAIRS > 128 || DEPTH * BLOCK_ROWS * BLOCK_PAIRS > 4096
#error "BLOCK_ROWS * BLOCK_PAIRS must be at most 128, and DEPTH times that at most 4096: the loops are unrolled"
#elif TILE_X % (16 * BLOCK_PAIRS) != 0
#error "TILE_X must be a multiple of 16 * BLOCK_PAIRS: work-items form patches that are 8 wide"
#elif TILE_Y % ((ITEMS_X == 8 ? 2 : 4) * BLOCK_ROWS) != 0
#error "TILE_Y must be a multiple of 4 * BLOCK_ROWS (or of 2 * BLOCK_ROWS, in a tile that is one patch wide)"
#elif !WHOLE_ROUNDS(TILE_Y, !TRANS_A) || !WHOLE_ROUNDS(TILE_X, TRANS_B)
#error "the work-items cannot share DEPTH x TILE_Y and DEPTH x TILE_X elements evenly, whole rows at a time"
#endif

// Where a work-item's pair number `i` lies in the slab, as (along the side, along k).
INLINE int2 place_of(int i, int side, bool k_along_rows) {
  const int width = k_along_rows ? DEPTH : side;
  const int column = 2 * (int)get_local_id(0) % width;
  const int row = 2 * (int)get_local_id(0) / width + i * (2 * ITEMS / width);
  return k_along_rows ? (int2)(row, column) : (int2)(column, row);
}

INLINE void fetch(double2* held, global const double* corner, long ld, int side, bool k_along_rows,
                  int side_left, int k_left) {
  if (side_left >= side && k_left >= DEPTH) {
    UNROLLED for (int i = 0; i < PAIRS(side); ++i) {
      const int2 at = place_of(i, side, k_along_rows);
      held[i] = load_pair(corner + (k_along_rows ? at.x * ld + at.y : at.y * ld + at.x), 2);
    }
  } else {
    UNROLLED for (int i = 0; i < PAIRS(side); ++i) {
      const int2 at = place_of(i, side, k_along_rows);
      held[i] = k_along_rows ? load_pair(corner + at.x * ld + at.y, at.x < side_left ? k_left - at.y : 0)
                             : load_pair(corner + at.y * ld + at.x, at.y < k_left ? side_left - at.x : 0);
    }
  }
}

INLINE void stash(const double2* held, local double* slab, int side, bool k_along_rows) {
  UNROLLED for (int i = 0; i < PAIRS(side); ++i) {
    const int2 at = place_of(i, side, k_along_rows);
    local double* to = slab + at.y * PITCH(side) + at.x;
    if (k_along_rows) {
      to[0] = held[i].x;
      to[PITCH(side)] = held[i].y;
    } else {
      *(local double2*)to = held[i];
    }
  }
}

INLINE void read_pairs(double2* pairs, int count, local const double* from, int step) {
  UNROLLED for (int i = 0; i < count; ++i) pairs[i] = *(local const double2*)(from + i * step);
}

// Odd rows go backwards, so that every multiply-add shares an operand with the one before it.
INLINE void multiply(double2 sums[BLOCK_ROWS][BLOCK_PAIRS], const double2* a, const double2* b) {
  UNROLLED for (int i = 0; i < BLOCK_ROWS / 2; ++i) {
    UNROLLED for (int j = 0; j < BLOCK_PAIRS; ++j) sums[2 * i][j] += a[i].x * b[j];
    UNROLLED for (int j = BLOCK_PAIRS - 1; j >= 0; --j) {
      sums[2 * i + 1][j].y += a[i].y * b[j].y;
      sums[2 * i + 1][j].x += a[i].y * b[j].x;
    }
  }
}

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void dgemm(DGEMM_PARAMETERS) {
  local double a_slabs[2][DEPTH * PITCH(TILE_Y)] __attribute__((aligned(16)));
  local double b_slabs[2][DEPTH * PITCH(TILE_X)] __attribute__((aligned(16)));
  const int2 tile = tile_of_group();
  const int top = tile.y * TILE_Y;
  const int left = tile.x * TILE_X;

  // Every four work-items form a 2×2 square, and every 32 a patch of 4×8. They then ask local memory for few
  // distinct addresses, and it serves the ones they share at once.
  const int id = get_local_id(0);
  const int x = id / 32 % (ITEMS_X / 8) * 8 + id / 4 % 4 * 2 + id % 2;
  const int y = id / 32 / (ITEMS_X / 8) * 4 + id / 16 % 2 * 2 + id / 2 % 2;

  double2 sums[BLOCK_ROWS][BLOCK_PAIRS];
  UNROLLED for (int i = 0; i < BLOCK_ROWS; ++i) UNROLLED for (int j = 0; j < BLOCK_PAIRS; ++j) sums[i][j] = 0;

  double2 a_held[PAIRS(TILE_Y)];
  double2 b_held[PAIRS(TILE_X)];
  double2 a_values[2][BLOCK_ROWS / 2];
  double2 b_values[2][BLOCK_PAIRS];
#define FETCH(p)                                                         \
  fetch(a_held, &A(top, p), lda, TILE_Y, !TRANS_A, m - top, k - (p));    \
  fetch(b_held, &B(p, left), ldb, TILE_X, TRANS_B, n - left, k - (p))
#define STASH(buffer)                                \
  stash(a_held, a_slabs[buffer], TILE_Y, !TRANS_A);  \
  stash(b_held, b_slabs[buffer], TILE_X, TRANS_B);   \
  barrier(CLK_LOCAL_MEM_FENCE)
#define READ(buffer, q)                                                                                   \
  read_pairs(a_values[(q) % 2], BLOCK_ROWS / 2, a_slabs[buffer] + (q) * PITCH(TILE_Y) + BLOCK_ROWS * y, 2); \
  read_pairs(b_values[(q) % 2], BLOCK_PAIRS, b_slabs[buffer] + (q) * PITCH(TILE_X) + 2 * x, 2 * ITEMS_X)

  FETCH(0);
  STASH(0);
  READ(0, 0);
  for (int p = 0, buffer = 0; p < k; p += DEPTH) {
    FETCH(p + DEPTH);
    UNROLLED for (int q = 0; q < DEPTH; ++q) {
      // The values for step q + 1 are read while those for step q are multiplied.
      if (q == DEPTH - 1) {
        buffer ^= 1;
        STASH(buffer);
      }
      READ(buffer, (q + 1) % DEPTH);
      multiply(sums, a_values[q % 2], b_values[q % 2]);
    }
  }

  const int row = top + BLOCK_ROWS * y;
  const int column = left + 2 * x;
  write_block(sums, alpha, beta, &C(row, column), ldc, 1, 2 * ITEMS_X, m - row, n - column);
}
