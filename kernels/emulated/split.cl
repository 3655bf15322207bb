// Scales each row to integers, and writes their residues as signed bytes, in one plane for each modulus.
//
// The residue of x is x - p · round(x / p). It fits a byte, so the lowest bytes of x and of the quotient are enough
// to find it: one multiply-add of doubles and one of integers. The quotient is exact only while x is under 2⁵¹,
// so x is first reduced by the product of six moduli at a time.
//
// A plane is a list of boxes, each 64 rows by 128 of k, in the order in which products.cl reads them. Within a box
// the order of k is free so long as A and B agree. A work-item takes every eighth element, and its 16 bytes lie
// side by side, so both its loads and its stores are next to its neighbours'.
#include "emulated/common.cl"

#define AT_ONCE 6
#if MOST_MODULI % AT_ONCE != 0
#error "the moduli must come in whole groups"
#endif

INLINE uint lowest_bits(double rounded) { return (uint)as_ulong(rounded); }

// The launch has 512 work-items for each box of a plane, the padding included.
kernel void split(global const double* restrict matrix, ulong offset, long row_step, long k_step, int rows, int k,
                  global const double* restrict inverse_norms, global const System* restrict systems,
                  global const int* restrict choice, global uchar* restrict residues, ulong plane_bytes) {
  const int count = *choice;
  const size_t id = get_global_id(0);
  if (count < FEWEST_MODULI || id >= plane_bytes / 16) return;
  global const System* system = systems + (count - FEWEST_MODULI);
  const uint box = id / 512;
  const uint slabs = (k + 127) / 128;
  const int row = box / slabs * 64 + (uint)id % 512 / 8;
  const int first = box % slabs * 128 + (uint)id % 8;

  double x[16];
  matrix += offset + row * row_step + first * k_step;
  UNROLLED for (int i = 0; i < 16; ++i) x[i] = row < rows && first + 8 * i < k ? matrix[8 * i * k_step] : 0;
  const double scale = row < rows ? scale_of(inverse_norms[row], system->limit) : 0;
  UNROLLED for (int i = 0; i < 16; ++i) x[i] = rint(x[i] * scale);

  for (int start = 0; start < count; start += AT_ONCE) {
    double product = 1;
    UNROLLED for (int j = 0; j < AT_ONCE; ++j) product *= system->moduli[start + j].value;
    const double inverse = 1 / product;
    double reduced[16];
    uint lowest[16];
    UNROLLED for (int i = 0; i < 16; ++i) {
      reduced[i] = fma(ROUNDER - fma(x[i], inverse, ROUNDER), product, x[i]);
      lowest[i] = lowest_bits(reduced[i] + ROUNDER);
    }

    for (int plane = start; plane < min(count, start + AT_ONCE); ++plane) {
      const Modulus p = system->moduli[plane];
      uint words[4] = {0};
      UNROLLED for (int i = 0; i < 16; ++i) {
        const uint residue = lowest[i] - p.whole * lowest_bits(fma(reduced[i], p.inverse, ROUNDER));
        words[i / 4] |= (residue & 255) << (i % 4 * 8);
      }
      ((global uint4*)(residues + plane * plane_bytes))[id] = (uint4)(words[0], words[1], words[2], words[3]);
    }
  }
}
