// Finds each element of the product from its residues, by the Chinese remainder theorem, and writes it to C.
//
// Where P is the product of the moduli, the element over P is Σ residue · weight, less the nearest integer. Each
// weight has a high part of 40 bits, whose sum is exact, so taking that integer away loses nothing.
#define ELEMENT_BYTES 8
#include "common/element.cl"
#include "emulated/common.cl"

// The same as a conversion, which many GPUs do at a fraction of the rate of an addition.
INLINE double double_of(uint byte) { return as_double(0x4330000000000000UL | byte) - 0x1p52; }

// The inverse of a power of two.
INLINE double inverse_of(double scale) { return as_double(0x7FE0000000000000UL - as_ulong(scale)); }

// A work-item takes the 16 elements that one lane of products.cl held.
kernel void join(int m, int n, int padded_n, global const uchar* restrict results, ulong plane_bytes,
                 global const double* restrict a_inverse_norms, global const double* restrict b_inverse_norms,
                 global const System* restrict systems, global const int* restrict choice, double alpha,
                 double beta, global double* c, ulong c_offset, long ldc) {
  const int count = *choice;
  const size_t id = get_global_id(0);
  const uint block = id / 32;
  const int top = block / (padded_n / 32) * 16 + (uint)id % 32 / 4;
  const int left = block % (padded_n / 32) * 32 + (uint)id % 4 * 2;
  if (count < FEWEST_MODULI || top >= m || left >= n) return;
  global const System* system = systems + (count - FEWEST_MODULI);

  uint4 planes[MOST_MODULI];
  UNROLLED for (int plane = 0; plane < MOST_MODULI; ++plane)
    planes[plane] = plane < FEWEST_MODULI || plane < count ? ((global const uint4*)(results + plane * plane_bytes))[id] : 0;

  UNROLLED for (int j = 0; j < 4; ++j) {
    double high[4] = {0}, low[4] = {0};
    UNROLLED for (int plane = 0; plane < MOST_MODULI; ++plane) {
      if (plane >= FEWEST_MODULI && plane >= count) break;
      const uint word = j == 0 ? planes[plane].x : j == 1 ? planes[plane].y : j == 2 ? planes[plane].z : planes[plane].w;
      UNROLLED for (int e = 0; e < 4; ++e) {
        const double residue = double_of(word >> (8 * e) & 255);
        high[e] = fma(residue, system->moduli[plane].high, high[e]);
        low[e] = fma(residue, system->moduli[plane].low, low[e]);
      }
    }
    UNROLLED for (int e = 0; e < 4; ++e) {
      const int row = top + 8 * (e / 2);
      const int column = left + 8 * j + e % 2;
      if (row >= m || column >= n) continue;
      const double whole = (high[e] - rint(high[e]) + low[e]) * system->product;
      const double sum = whole * inverse_of(scale_of(a_inverse_norms[row], system->limit)) *
                         inverse_of(scale_of(b_inverse_norms[column], system->limit));
      update_element(c + c_offset + row * ldc + column, alpha, sum, beta);
    }
  }
}
