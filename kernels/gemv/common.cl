// Y = alpha · M · X + beta · Y, where M is m×k, and X and Y are a few vectors. Each element of M is used once for
// each vector, so all that counts is to keep enough of its loads in flight.
//
// The work-items of a group form teams. The HANDS work-items of a team have the same elements of Y, take turns
// along k, and add their sums at the end. The host defines
//   ELEMENT_BYTES   see common/element.cl
//   VECTORS         the number of vectors
//   WIDTH           the elements that one load takes
//   ITEMS, HANDS    the work-items of a group and of a team, both powers of two
//   BLOCK           the rows, or the loads across a row, that a team takes
//   STEPS           the steps along k whose loads start together
//   CUT             1 where Y is too short to fill the device. Work-group (x, y) then takes stretch number y
//                   of k, and leaves its sums in `parts` for add_parts.cl
// A kernel defines SUMS, the number of elements of Y that a team has.
#include "common/element.cl"

#define TEAMS (ITEMS / HANDS)
#define SHARED_SUMS (HANDS > 1 ? SUMS * ITEMS : 1)

// Element i of vector v is at i · step + v · apart.
#define GEMV_PARAMETERS                                                                                    \
  int m, int k, Real alpha, global const Element* restrict matrix, ulong matrix_offset, long ld,           \
      global const Element* restrict x, ulong x_offset, long x_step, long x_apart, Real beta,              \
      global Element* y, ulong y_offset, long y_step, long y_apart, int depth, global Real* restrict parts

#define FOR_EACH(i, count) UNROLLED for (int i = 0; i < (count); ++i)

// Leaves in a team's first hand the totals of its sums, adding eight hands to one in each round. The hands are
// `apart` work-items from each other, and `shared` has room for the sums of the whole group.
INLINE void add_hands(Real sums[SUMS], local Real* shared, int hand, int apart) {
  shared += get_local_id(0);
  UNROLLED for (int left = HANDS; left > 1; left /= 8) {
    const int kept = (left + 7) / 8;
    if (hand >= kept && hand < left) FOR_EACH(i, SUMS) shared[i * ITEMS] = sums[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (hand < kept) {
      UNROLLED for (int other = 1; other < 8; ++other) {
        if (other * kept < left) FOR_EACH(i, SUMS) sums[i] += shared[i * ITEMS + other * kept * apart];
      }
    }
  }
}

// Where this work-group's sum for element i of vector v goes, with CUT. Rows of parts are whole eights.
INLINE long part_index(int m, int i, int v) { return ((long)get_group_id(1) * VECTORS + v) * ((m + 7) & ~7) + i; }
