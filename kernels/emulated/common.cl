// A product of doubles, computed on units that multiply bytes (the second Ozaki scheme).
//
//   survey.cl    measures each row of A and each column of B, and chooses the number of moduli
//   split.cl     scales each of those to integers, and takes their residues: one byte for each modulus
//   products.cl  multiplies the residues exactly, in one product for each modulus
//   join.cl      finds the integer that has the products' residues, and scales it back
//
// Rounding to integers is the only error of any size. A "row" here is a row of A or a column of B.
#include "common/inline.cl"

#define FEWEST_MODULI 14
#define MOST_MODULI 18

// bench/emulated/moduli.hpp describes these two.
typedef struct {
  double value, inverse, high, low;
  int whole, multiplier;
} Modulus;

typedef struct {
  double product, limit;
  Modulus moduli[MOST_MODULI];
} System;

// The power of two that takes a row's norm as near to the limit as it can without passing it.
INLINE double scale_of(double inverse_norm, double limit) {
  return as_double(as_ulong(inverse_norm * limit) & 0x7FF0000000000000UL);
}

// Adding this to a number under 2⁵¹ rounds it to an integer, which the sum's lowest bits then hold.
#define ROUNDER 0x1.8p52

#define GROUP (DEVICE_MAX_GROUP >= 256 ? 256 : DEVICE_MAX_GROUP >= 32 ? 32 : 1)
