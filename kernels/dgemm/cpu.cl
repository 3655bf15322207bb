// A CPU has few threads, wide registers and large caches. So one work-item takes a large tile of C. It packs
// a slab of B to stay in the second-level cache and a few rows of A to stay in the first, and multiplies them
// in blocks of ROWS × 2 vectors, which fill the vector registers.
#include "common/stream.cl"
#include "dgemm/common.cl"

#if DEVICE_VECTOR_BYTES >= 64
#define WIDTH 8
#define ROWS 12
typedef double8 Vector;
#define load_vector vload8
#define store_vector vstore8
#else
#define WIDTH 4
#define ROWS 6
typedef double4 Vector;
#define load_vector vload4
#define store_vector vstore4
#endif
#define COLUMNS (2 * WIDTH)

#ifndef TILE_Y
#define TILE_Y (!DEVICE_CPU ? 24 : SHARE >= 16384 ? 264 : 48)
#endif
#ifndef TILE_X
#define TILE_X (DEVICE_LOCAL_BYTES >= 262144 && SHARE >= 16384 ? 128 : 16)
#endif
#ifndef DEPTH
#define DEPTH (DEVICE_LOCAL_BYTES >= 524288 ? 256 : DEVICE_LOCAL_BYTES >= 32768 ? 128 : 64)  // along k
#endif

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void dgemm(DGEMM_PARAMETERS) {
  local double b_packed[TILE_X / COLUMNS][DEPTH + 1][COLUMNS] __attribute__((aligned(64)));
  local double a_packed[ROWS][DEPTH + 8] __attribute__((aligned(64)));
  const int top = get_group_id(1) * TILE_Y;
  const int left = get_group_id(0) * TILE_X;
  const int bottom = min(top + TILE_Y, m);
  const int width = min(TILE_X, n - left);

  // After the first slab, C holds a partial result to add to.
  for (int p = 0; p < k; p += DEPTH, beta = 1) {
    const int depth = min(DEPTH, k - p);
    for (int q = 0; q < depth; ++q) {
      for (int j = 0; j < width; j += COLUMNS) {
        local double* to = b_packed[j / COLUMNS][q];
        if (!TRANS_B && j + COLUMNS <= width) {
          UNROLLED for (int v = 0; v < 2; ++v) store_vector(load_vector(v, &B(p + q, left + j)), v, to);
        } else {
          for (int e = 0; e < COLUMNS; ++e) to[e] = j + e < width ? B(p + q, left + j + e) : 0;
        }
      }
    }

    for (int row = top; row < bottom; row += ROWS) {
      for (int i = 0; i < ROWS; ++i) {
        const int source = min(row + i, bottom - 1);  // rows past the edge are computed and not stored
        int q = 0;
        for (; !TRANS_A && q + WIDTH <= depth; q += WIDTH) store_vector(load_vector(0, &A(source, p + q)), 0, a_packed[i] + q);
        for (; q < depth; ++q) a_packed[i][q] = A(source, p + q);
      }

      for (int j = 0; j < width; j += COLUMNS) {
        Vector sums[ROWS][2];
        UNROLLED for (int i = 0; i < ROWS; ++i) {
          sums[i][0] = sums[i][1] = 0;
          PREFETCH(&C(min(row + i, bottom - 1), left + j));
          if (!TRANS_A) {
            UNROLLED for (int e = 0; e < DEPTH * COLUMNS / TILE_X; e += 8) PREFETCH(&A(min(row + ROWS + i, m - 1), p + j * DEPTH / TILE_X + e));
          }
        }
        local const Vector* b_row = (local const Vector*)b_packed[j / COLUMNS];
#pragma unroll 4
        for (int q = 0; q < depth; ++q, b_row += 2) {
          UNROLLED for (int i = 0; i < ROWS; ++i) {
            sums[i][0] += a_packed[i][q] * b_row[0];
            sums[i][1] += a_packed[i][q] * b_row[1];
          }
        }

        if (row + ROWS <= bottom && j + COLUMNS <= width) {
          UNROLLED for (int i = 0; i < ROWS; ++i) UNROLLED for (int v = 0; v < 2; ++v) {
            global double* to = &C(row + i, left + j);
            store_vector(beta == 0 ? alpha * sums[i][v] : alpha * sums[i][v] + beta * load_vector(v, to), v, to);
          }
        } else {
          double block[ROWS][COLUMNS];
          UNROLLED for (int i = 0; i < ROWS; ++i) UNROLLED for (int v = 0; v < 2; ++v) store_vector(sums[i][v], v, block[i]);
          for (int i = 0; i < min(ROWS, bottom - row); ++i) {
            for (int e = 0; e < min(COLUMNS, width - j); ++e) STORE_C(row + i, left + j + e, block[i][e]);
          }
        }
      }
    }
  }
}
