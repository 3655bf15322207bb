// What the rungs share: C = alpha · op(A) · op(B) + beta · C, where op(A) is m×k and op(B) is k×n.
//
// The kernels know row-major matrices alone: the host turns a column-major product into one by exchanging
// A and B. It defines
//   SINGLE            1 for Sgemm, whose elements are floats; otherwise they are doubles
//   HALF_STORAGE      1 where those floats are kept as halves in global memory
//   TRANS_A, TRANS_B  1 where the matrix is stored transposed
//   ALIGNED           1 where every row of A, B and C starts on a 16-byte boundary
//   LONG_ROWS         1 where a leading dimension of A or B exceeds 2²⁰
//   WANTED_Y, _X      the tile that suits the problem; a small device may get a smaller one
//   ALONE             1 where a small tile of tensor.cl has a long sum, and a compute unit to itself
//   SPLIT             1 where the last tiles are cut along k: see split.cl
//   GATED             1 where the kernel stands by for Dgemm/emulated, and ends at once if `*moduli` is positive
// A work-group computes TILE_Y rows by TILE_X columns of C.
#include "common/choice.cl"
#include "common/inline.cl"

#if SINGLE
typedef float Real;
#define GEMM sgemm
#else
typedef double Real;
#define GEMM dgemm
#endif

#if HALF_STORAGE
typedef ushort Element;
#else
typedef Real Element;
#endif

#if GATED
#define GATE_PARAMETER , global const int* moduli
#define IS_NOT_NEEDED (*moduli > 0)
#else
#define GATE_PARAMETER
#define IS_NOT_NEEDED false
#endif

#define GEMM_PARAMETERS                                                                        \
  int m, int n, int k, Real alpha, global const Element* restrict a, ulong a_offset, long lda, \
      global const Element* restrict b, ulong b_offset, long ldb, Real beta, global Element* c, \
      ulong c_offset, long ldc GATE_PARAMETER

#define A(i, p) a[a_offset + (TRANS_A ? (p) * lda + (i) : (i) * lda + (p))]
#define B(p, j) b[b_offset + (TRANS_B ? (j) * ldb + (p) : (p) * ldb + (j))]
#define C(i, j) c[c_offset + (i) * ldc + (j)]

// With beta at 0, C is not read: it may hold anything, NaN included.
#define STORE_C(i, j, sum) C(i, j) = beta == 0 ? alpha * (sum) : alpha * (sum) + beta * C(i, j)
