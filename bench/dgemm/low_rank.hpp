// The left operand and the check of a product in float or in half.
//
// A sum over a row of C gathers the rounding errors of the whole row, and in float those would hide a wrong
// element. So A is U · V, where U has four columns, and any one element of A · B follows from V · B in four
// steps. A's elements still have random signs and random bits, as do B's, which are independent.
#pragma once

#include <cstddef>

#include "dgemm/check.hpp"
#include "gemm/probe.hpp"

namespace bench {

/// The bits in an element of U and of V, the sign included.
struct FactorBits {
  unsigned u_bits;
  unsigned v_bits;
};

/// A float may round its element of A, as it does each sum. A half must hold it exactly.
template <class T>
constexpr FactorBits kFactorBits = std::is_same_v<T, Half> ? FactorBits{4, 5} : FactorBits{16, 16};

double low_rank_element(FactorBits bits, size_t row, size_t column);

/// Throws WrongResult unless every element of C is within its own rounding error. `product.a` is not called:
/// A is made of `low_rank_element`. Takes O(n²).
void check_low_rank_product(const ProductCheck& product, FactorBits bits, Rounding rounding);

}  // namespace bench
