// Finishes one tile for flow.cl: factors it if it lies on the diagonal, and otherwise solves it against the one
// that does. The tile stays in the tensor cores' registers. Eight columns or rows at a time leave them for local
// memory, where each work-item solves one line of eight, and then one product updates the rest of the tile.
#include "dgemm/ring.cl"

#define PITCH (TILE_SIDE + 4)  // the 4×4 elements that half a warp reads then fall in different banks
#define EIGHT(i) UNROLLED for (int i = 0; i < 8; ++i)

enum { ON_DIAGONAL, BELOW, RIGHT };

// `d` as pairs of columns: pair (i, j) lies 8 i rows below the lane's first, and 8 j columns to its right.
#define FOR_EACH_PAIR(i, j) \
  UNROLLED for (int i = 0; i < WARP_Y / 8; ++i) UNROLLED for (int j = 0; j < WARP_X / 8; ++j)
#define PAIR(i, j, e) d[(i) / 2][j][(i) % 2 * 2 + (e)]
#define ROW_OF(i) (WARP_TOP + 8 * (i) + LANE_G)
#define COLUMN_OF(j) (WARP_LEFT + 8 * (j) + 2 * LANE_T)

// The tensor cores can only add, so `d` holds minus the tile. Past the matrix's edge, it is the identity.
INLINE void load_negated(Sums d, global const double* corner, long ld, int rows, int columns) {
  FOR_EACH_PAIR(i, j) {
    const int row = ROW_OF(i), column = COLUMN_OF(j);
    const double2 pair = load_vector(corner + row * ld + column, row < rows ? columns - column : 0);
    const bool outside = row >= max(rows, columns);
    PAIR(i, j, 0) = outside && row == column ? -1 : -pair.x;
    PAIR(i, j, 1) = outside && row == column + 1 ? -1 : -pair.y;
  }
}

// In a copy of a whole tile, the work-item's pairs.
#define FOR_OWN_PAIRS(row, column)                       \
  const int column = 2 * get_local_id(0) % TILE_SIDE;    \
  UNROLLED for (int round = 0, row = 2 * get_local_id(0) / TILE_SIDE; round < TILE_SIDE * TILE_SIDE / 2 / ITEMS; \
                ++round, row += 2 * ITEMS / TILE_SIDE)

// Other tiles lie beyond it, so it is whole. `inverses` gets those of its pivots.
INLINE void load_diagonal(local double* tile, local double* inverses, global const double* corner, long ld,
                          Copies* copies) {
  FOR_OWN_PAIRS(row, column) copy_pair_async(tile + row * PITCH + column, corner + row * ld + column, true);
  COMMIT_COPIES();
  AWAIT_COPIES(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) < TILE_SIDE) inverses[get_local_id(0)] = 1 / tile[get_local_id(0) * (PITCH + 1)];
}

INLINE void store_tile(local const double* tile, global double* corner, long ld, int rows, int columns) {
  FOR_OWN_PAIRS(row, column) {
    const double2 pair = *(local const double2*)(tile + row * PITCH + column);
    store_vector(pair, corner + row * ld + column, row < rows ? columns - column : 0);
  }
}

INLINE void read_eight(double* values, local const double* from) {
  UNROLLED for (int i = 0; i < 4; ++i) {
    const double2 pair = ((local const double2*)from)[i];
    values[2 * i] = pair.x, values[2 * i + 1] = pair.y;
  }
}

// Solves the lines that cross pivots `at` to `at` + 7. The first TILE_SIDE work-items have a row of L each,
// and the others a column of U. The corner is the 8×8 block of those pivots. On the diagonal, every work-item
// factors that for itself, which is quicker than eight rounds of telling each other.
INLINE void solve_lines(local double* own, local const double* diagonal, local const double* known_inverses,
                        int at, int place) {
  const bool is_row = get_local_id(0) < TILE_SIDE;
  const int number = get_local_id(0) % TILE_SIDE;
  const bool has_line = place == ON_DIAGONAL || is_row == (place == BELOW);
  local double* first = own + (is_row ? number * PITCH + at : at * PITCH + number);
  double corner[8][8], inverses[8], line[8];
  if (has_line) {
    EIGHT(i) read_eight(corner[i], diagonal + (at + i) * PITCH + at);
    if (is_row) {
      read_eight(line, first);
    } else {
      EIGHT(i) line[i] = first[i * PITCH];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // the corner is about to be overwritten
  if (!has_line) return;

  if (place == ON_DIAGONAL) {
    EIGHT(p) {
      inverses[p] = 1 / corner[p][p];
      EIGHT(i) if (i > p) corner[i][p] *= inverses[p];
      EIGHT(i) EIGHT(j) if (i > p && j > p) corner[i][j] -= corner[i][p] * corner[p][j];
    }
  } else {
    EIGHT(p) inverses[p] = known_inverses[at + p];
  }

  // On the diagonal, L ends before the line meets it, and U where it does.
  const int count = place != ON_DIAGONAL ? 8 : number - at + !is_row;
  if (is_row) {
    EIGHT(p) {
      line[p] *= inverses[p];
      EIGHT(j) if (j > p) line[j] -= line[p] * corner[p][j];
    }
    EIGHT(j) if (j < count) first[j] = line[j];
  } else {
    EIGHT(p) EIGHT(i) if (i > p) line[i] -= corner[i][p] * line[p];
    EIGHT(i) if (i < count) first[i * PITCH] = line[i];
  }
}

// Leaves the finished tile in `own`. `lower` and `upper` are the tiles that hold its L and its U: `own`, or the
// diagonal one. The elements of `d` that are finished go on being updated, and are never looked at again.
INLINE void eliminate(Sums d, local double* own, local const double* lower, local const double* upper,
                      local const double* inverses, local double* mma_scratch, int place) {
#pragma unroll 1
  for (int at = 0; at < TILE_SIDE; at += 8) {
    FOR_EACH_PAIR(i, j) {
      const int top = WARP_TOP + 8 * i, left = WARP_LEFT + 8 * j;
      if ((place == BELOW ? left : place == RIGHT ? top : min(top, left)) == at)
        *(local double2*)(own + ROW_OF(i) * PITCH + COLUMN_OF(j)) = -(double2)(PAIR(i, j, 0), PAIR(i, j, 1));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    solve_lines(own, place == BELOW ? upper : lower, inverses, at, place);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (at == TILE_SIDE - 8) break;

    Fragments step;
    UNROLLED for (int i = 0; i < WARP_Y / 16; ++i) UNROLLED for (int e = 0; e < 4; ++e) {
      step.a[i][e] = lower[ROW_OF(2 * i + e % 2) * PITCH + at + LANE_T + 4 * (e / 2)];
    }
    UNROLLED for (int j = 0; j < WARP_X / 8; ++j) UNROLLED for (int e = 0; e < 2; ++e) {
      step.b[j][e] = upper[(at + LANE_T + 4 * e) * PITCH + WARP_LEFT + 8 * j + LANE_G];
    }
    FOR_EACH_PRODUCT(i, j) mma(d[i][j], step.a[i], step.b[j], mma_scratch);
  }
}
