// The left operand and the check of a product in float.
//
// A sum over a row of C gathers the rounding errors of the whole row, and in float those would hide a wrong
// element. So A is U · V, where U has four columns, and any one element of A · B follows from V · B in four
// steps. A's elements still have random signs and use every bit, as do B's, which are independent.
#pragma once

#include <cstddef>

#include "dgemm/check.hpp"

namespace bench {

float low_rank_element(size_t row, size_t column);

/// Throws WrongResult unless every element of C is within its own rounding error. `product.a` is not called:
/// A is made of `low_rank_element`. Takes O(n²).
void check_low_rank_product(const ProductCheck& product);

}  // namespace bench
