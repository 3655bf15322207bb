// A CPU has few threads, wide registers and large caches. So one work-item takes a large tile of C. It packs
// a slab of B to stay in the second-level cache and a few rows of A to stay in the first, and multiplies them
// in blocks of ROWS × VECTORS vectors, which fill the vector registers.
#include "common/stream.cl"
#include "dgemm/common.cl"
#include "dgemm/cpu_sizes.cl"

#ifndef TILE_Y  // tunable: 48 96 192 264 516
#define TILE_Y USUAL_TILE_Y
#endif
#ifndef TILE_X  // tunable: 16 64 128 256
#define TILE_X USUAL_TILE_X
#endif
#ifndef DEPTH  // tunable: 64 128 256 384
#define DEPTH USUAL_DEPTH  // along k
#endif

// CPUs with 64-byte vectors have 32 registers, not 16. Of blocks that fill them, 6 × 4 needs the fewest loads.
#define VECTORS (DEVICE_VECTOR_BYTES >= 64 && TILE_X % (4 * WIDTH) == 0 ? 4 : 2)
#define ROWS ((DEVICE_VECTOR_BYTES >= 64 ? 24 : 12) / VECTORS)
#define COLUMNS (VECTORS * WIDTH)

#if TILE_Y < 1 || TILE_Y > 65536
#error "TILE_Y must be from 1 to 65536"
#elif TILE_X < 1 || TILE_X > 4096 || TILE_X % COLUMNS != 0
#error "TILE_X must be a multiple of two vectors (of 32 bytes, or of 64 where the device has those), up to 4096"
#elif DEPTH < 1 || DEPTH > 4096
#error "DEPTH must be from 1 to 4096"
#endif

// Packed rows are a little longer than they need be, so that they fall in different sets of the cache.
typedef Real PanelOfB[DEPTH + 1][COLUMNS];
typedef Real RowOfA[DEPTH + 8];

// Packs `depth` × `width` elements of op(B) into panels of COLUMNS columns, the last one filled up with zeros.
INLINE void pack_b(local PanelOfB* panels, global const Real* corner, long ldb, int depth, int width) {
  for (int q = 0; q < depth; ++q) {
    for (int j = 0; j < width; j += COLUMNS) {
      local Real* to = panels[j / COLUMNS][q];
      if (!TRANS_B && j + COLUMNS <= width) {
        UNROLLED for (int v = 0; v < VECTORS; ++v) store_vector(load_vector(v, corner + q * ldb + j), v, to);
      } else {
        for (int e = 0; e < COLUMNS; ++e) {
          to[e] = j + e < width ? corner[TRANS_B ? (j + e) * ldb + q : q * ldb + j + e] : 0;
        }
      }
    }
  }
}

// Packs ROWS rows of op(A). Past `height` it repeats the last row, whose results are then not stored.
INLINE void pack_a(local RowOfA* rows, global const Real* corner, long lda, int height, int depth) {
  for (int i = 0; i < ROWS; ++i) {
    global const Real* from = corner + min(i, height - 1) * (TRANS_A ? 1 : lda);
    int q = 0;
    for (; !TRANS_A && q + WIDTH <= depth; q += WIDTH) store_vector(load_vector(0, from + q), 0, rows[i] + q);
    for (; q < depth; ++q) rows[i][q] = from[q * (TRANS_A ? lda : 1)];
  }
}

#define FOR_BLOCK(i, v) UNROLLED for (int i = 0; i < ROWS; ++i) UNROLLED for (int v = 0; v < VECTORS; ++v)

// Updates the block of C at `corner`, of which `height` × `width` elements exist.
INLINE void multiply(local RowOfA* rows, local const Vector* panel, int depth, Real alpha, Real beta,
                     global Real* corner, long ldc, int height, int width) {
  Vector sums[ROWS][VECTORS];
  FOR_BLOCK(i, v) {
    sums[i][v] = 0;
    PREFETCH(corner + i * ldc + v * WIDTH);
  }
#pragma unroll 4
  for (int q = 0; q < depth; ++q) {
    FOR_BLOCK(i, v) sums[i][v] += rows[i][q] * panel[VECTORS * q + v];
  }

  if (height >= ROWS && width >= COLUMNS) {
    FOR_BLOCK(i, v) {
      global Real* to = corner + i * ldc;
      store_vector(beta == 0 ? alpha * sums[i][v] : alpha * sums[i][v] + beta * load_vector(v, to), v, to);
    }
    return;
  }
  Real block[ROWS][COLUMNS];
  FOR_BLOCK(i, v) store_vector(alpha * sums[i][v], v, block[i]);
  for (int i = 0; i < min(ROWS, height); ++i) {
    global Real* to = corner + i * ldc;
    for (int e = 0; e < min(COLUMNS, width); ++e) to[e] = beta == 0 ? block[i][e] : block[i][e] + beta * to[e];
  }
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void GEMM(GEMM_PARAMETERS) {
  local PanelOfB panels[TILE_X / COLUMNS] __attribute__((aligned(64)));
  local RowOfA rows[ROWS] __attribute__((aligned(64)));
  if (IS_NOT_NEEDED) return;
  const int top = get_group_id(1) * TILE_Y;
  const int left = get_group_id(0) * TILE_X;
  const int bottom = min(top + TILE_Y, m);
  const int width = min(TILE_X, n - left);

  // After the first slab, C holds a partial result to add to.
  for (int p = 0; p < k; p += DEPTH, beta = 1) {
    const int depth = min(DEPTH, k - p);
    pack_b(panels, &B(p, left), ldb, depth, width);
    for (int row = top; row < bottom; row += ROWS) {
      pack_a(rows, &A(row, p), lda, bottom - row, depth);
      for (int j = 0; j < width; j += COLUMNS) {
        // Each block asks for a piece of the next rows of A, so that they are at hand when it is their turn.
        for (int q = j * DEPTH / TILE_X; !TRANS_A && q < min(depth, (j + COLUMNS) * DEPTH / TILE_X); q += 8) {
          UNROLLED for (int i = 0; i < ROWS; ++i) PREFETCH(&A(row + ROWS + i, p + q));
        }
        multiply(rows, (local const Vector*)panels[j / COLUMNS], depth, alpha, beta, &C(row, left + j), ldc,
                 bottom - row, width - j);
      }
    }
  }
}
