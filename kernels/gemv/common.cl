// Y = alpha · M · X + beta · Y, where M is m×k, and X and Y are a few vectors. Each element of M is used once for
// each vector, so all that counts is to keep enough of its loads in flight, and to start and end quickly.
//
// The work-items of a group form teams. The HANDS work-items of a team have the same elements of Y, take turns
// along k, and add their sums at the end.
// The host defines
//   ELEMENT_BYTES   see common/element.cl
//   VECTORS         the number of vectors
//   WIDTH           the elements that one load takes
//   SKEWED          1 where the rows of the stored matrix start anywhere, but are read by aligned loads of 16 bytes.
//                   There is then one vector, and BLOCK is 1
//   ITEMS, HANDS    the work-items of a group and of a team. HANDS is a power of two or a multiple of 32
//   BLOCK           the rows, or the loads across a row, that a team takes
//   STEPS           the turns that a hand has in a round: see rounds.cl
//   PARTS           so many work-groups have the same elements of Y, and take the rounds in turn
// A kernel defines K_ALONG_ROWS, which is 0 where k runs down the columns of the stored matrix.
#include "common/element.cl"

// A team has LENGTH elements of each vector of Y, and a work-group a span of them. Work-groups start in order, and
// memory is fastest when neighbours read neighbouring addresses.
#define TEAMS (ITEMS / HANDS)
#if K_ALONG_ROWS
#define LENGTH BLOCK
#define SPARE_TEAMS 0
#define SPAN_NUMBER ((uint)get_group_id(0) / PARTS)
#define PART ((uint)get_group_id(0) % PARTS)
#else
#define LENGTH (BLOCK * WIDTH)
#define SPARE_TEAMS SKEWED  // see columns.cl
#define SPAN_NUMBER ((uint)get_group_id(0))
#define PART (PARTS > 1 ? (uint)get_group_id(1) : 0)
#endif
#define SPAN ((TEAMS - SPARE_TEAMS) * LENGTH)  // at most m

#define FOR_EACH(i, count) UNROLLED for (int i = 0; i < (count); ++i)

// Element i of vector v is at offset + i · step + v · apart.
typedef struct {
  long offset, step, apart;
} Layout;

typedef struct {
  uint m, k;
  long offset, ld;  // of M
  Layout x, y;
} Shape;

#define GEMV_PARAMETERS                                                                                           \
  global const Element* restrict matrix, global const Element* restrict x, global Element* y, global Slot* slots, \
      Real alpha, Real beta, int m, int k, ulong offset, ulong ld, ulong x_offset, ulong x_step, ulong x_apart,   \
      ulong y_offset, ulong y_step, ulong y_apart

// With cold caches, a GPU waits for instructions as it does for data. So the host may define SHAPE as the values
// of these parameters, which leaves a fraction of the code.
#if !defined(SHAPE)
#define SHAPE m, k, offset, ld, x_offset, x_step, x_apart, y_offset, y_step, y_apart
#endif

INLINE Shape shape_of(uint m, uint k, long offset, long ld, long x_offset, long x_step, long x_apart, long y_offset,
                      long y_step, long y_apart) {
  return (Shape){m, k, offset, ld, {x_offset, x_step, x_apart}, {y_offset, y_step, y_apart}};
}

// This work-group's first element of Y. The last group moves back, and overlaps the one before it.
INLINE uint start_of_span(uint m) { return min(SPAN_NUMBER * SPAN, m - SPAN); }

// How far an element of the stored matrix is past the start of an aligned load, in elements.
INLINE uint skew_of(Shape shape, uint row, uint column) {
  return SKEWED ? ((uint)shape.offset + row * (uint)shape.ld + column) % WIDTH : 0;
}
