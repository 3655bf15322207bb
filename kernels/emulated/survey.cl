// Chooses the fewest moduli that give every element of the product the accuracy of fp64, or finds that none do.
//
// A row a is scaled until its norm is between half the limit L and L, and is then rounded. With u = 2⁻⁵³, that
// changes a · b by at most 2 √k ‖a‖ ‖b‖ / L. This is to stay under 4 √k u Σ|aᵢ||bᵢ|, so L must be at least
// 2⁵² ‖a‖ ‖b‖ / Σ|aᵢ||bᵢ|. Finding that sum for every pair would be a product of its own. But a mean is never
// under the geometric mean, and that one splits into a factor for each row:
//
//     Σ|aᵢ||bᵢ| / (‖a‖ ‖b‖)  ≥  evenness(a) · evenness(b),   evenness = geometric mean / root mean square
//
// Evenness is 0.64 for uniform numbers and 0.53 for normal ones, and falls as a row's exponents spread. A zero
// would make it 0. So a zero counts as ZERO_STAND_IN times the root mean square, and `decide` takes away the most
// that those stand-ins can have added.
#include "emulated/common.cl"

#define ZERO_STAND_IN 0x1p-8f

// The choice is a number of moduli, or a reason for the native kernel.
#define TOO_UNEVEN 0
#define OUT_OF_RANGE -1
#define NOT_FINITE -2

// Elements between 2⁻⁴⁰⁰ and 2⁴⁰⁰ leave room for their squares and their scales.
#define UPPER_WORD(exponent) ((1023 + (exponent)) << 20)
#define LEAST_WORD UPPER_WORD(-400)
#define MOST_WORD UPPER_WORD(400)

// What is known of some elements of a row. The upper word of a double, read as a fixed-point number, is its
// logarithm or up to 0.09 less, which errs on the safe side.
typedef struct {
  double squares;
  long words;       // the sum of the upper words
  int least, most;  // of those, leaving out zeros
  int zeros, unused;
} Tally;

INLINE Tally joined(Tally a, Tally b) {
  const Tally both = {a.squares + b.squares, a.words + b.words, min(a.least, b.least), max(a.most, b.most),
                      a.zeros + b.zeros};
  return both;
}

INLINE Tally tally_of(double value) {
  const int word = as_ulong(value) >> 32 & 0x7FFFFFFF;
  const Tally one = {value * value, word, value == 0 ? INT_MAX : word, word, value == 0};
  return one;
}

#define TILE_DEPTH 512  // along k, for one work-group

// Tallies one stretch of k for several rows. Each row has `hands` work-items, and
// neighbouring work-items read neighbouring elements whichever way the rows lie.
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void survey(global const double* restrict matrix, ulong offset, long row_step, long k_step, int rows, int k,
                   int hands, global Tally* restrict tallies) {
  local Tally of_item[GROUP];
  const int id = get_local_id(0);
  const int together = GROUP / hands;
  const int hand = k_step == 1 ? id % hands : id / together;
  const uint bands = (rows + together - 1) / together;
  const int stretch = (uint)get_group_id(0) / bands;
  const int row = (uint)get_group_id(0) % bands * together + (k_step == 1 ? id / hands : id % together);
  const int end = row < rows ? min(k, (stretch + 1) * TILE_DEPTH) : 0;

  Tally tally = {0, 0, INT_MAX, 0, 0};
  matrix += offset + row * row_step;
  int p = stretch * TILE_DEPTH + hand;
  for (; p + 7 * hands < end; p += 8 * hands) {
    double values[8];
    UNROLLED for (int i = 0; i < 8; ++i) values[i] = matrix[(p + i * hands) * k_step];
    UNROLLED for (int i = 0; i < 8; ++i) tally = joined(tally, tally_of(values[i]));
  }
  for (; p < end; p += hands) tally = joined(tally, tally_of(matrix[p * k_step]));
  of_item[id] = tally;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (hand != 0 || row >= rows) return;
  for (int other = 1; other < hands; ++other) tally = joined(tally, of_item[id + other * (k_step == 1 ? 1 : together)]);
  tallies[stretch * (size_t)rows + row] = tally;
}

// Joins a row's stretches. Its `verdict` is (evenness, share of zeros), or in place of the evenness the reason
// why it cannot be scaled. A row of zeros is exact at any scale.
kernel void weigh(global const Tally* restrict tallies, int rows, int k, global double* restrict inverse_norms,
                  global float2* restrict verdicts) {
  const int row = get_global_id(0);
  if (row >= rows) return;
  Tally tally = tallies[row];
  for (int stretch = 1; stretch * TILE_DEPTH < k; ++stretch) tally = joined(tally, tallies[stretch * (size_t)rows + row]);

  inverse_norms[row] = tally.zeros == k ? 1 : 1 / sqrt(tally.squares);
  if (tally.zeros == k) {
    verdicts[row] = (float2)(1, 0);
  } else if (tally.least < LEAST_WORD || tally.most > MOST_WORD) {
    verdicts[row] = (float2)(tally.most >= UPPER_WORD(1024) ? NOT_FINITE : OUT_OF_RANGE, 0);
  } else {
    const int others = k - tally.zeros;
    const double log_ratio = (double)tally.words / others * 0x1p-20 - 1023 - log2(tally.squares / k) / 2;
    const float zeros = (float)tally.zeros / k;
    verdicts[row] = (float2)(exp2((1 - zeros) * (float)log_ratio + zeros * log2(ZERO_STAND_IN)), zeros);
  }
}

INLINE float2 worse_of(float2 a, float2 b) { return (float2)(fmin(a.x, b.x), fmax(a.y, b.y)); }

INLINE float2 worst_of(global const float2* verdicts, int count) {
  float2 worst = (float2)(1, 0);
  for (int i = get_local_id(0); i < count; i += GROUP) worst = worse_of(worst, verdicts[i]);
  return worst;
}

// One work-group makes the choice.
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void decide(global const float2* a_verdicts, int m, global const float2* b_verdicts, int n,
                   global const System* systems, global int* choice) {
  local float4 of_item[GROUP];
  float2 a = worst_of(a_verdicts, m);
  float2 b = worst_of(b_verdicts, n);
  of_item[get_local_id(0)] = (float4)(a, b);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  for (int i = 1; i < GROUP; ++i) a = worse_of(a, of_item[i].xy), b = worse_of(b, of_item[i].zw);

  if (fmin(a.x, b.x) < 0) {
    *choice = fmin(a.x, b.x);
    return;
  }
  const float stand_ins = ZERO_STAND_IN * (sqrt(a.y) + sqrt(b.y) + ZERO_STAND_IN * fmin(a.y, b.y));
  const float least_sum = 0.999f * a.x * b.x - stand_ins;  // the factor covers the rounding of these floats
  int count = FEWEST_MODULI;
  while (count <= MOST_MODULI && systems[count - FEWEST_MODULI].limit * least_sum < 0x1p52) ++count;
  *choice = count <= MOST_MODULI ? count : TOO_UNEVEN;
}
