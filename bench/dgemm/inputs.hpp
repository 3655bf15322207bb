// How the elements of A and B are drawn. Only doubles have a choice: it sets Dgemm/emulated's path.
#pragma once

#include <cstddef>

namespace bench::dgemm {

enum class Inputs {
  uniform,    ///< between -1 and 1
  normal,     ///< with a mean of 0 and a deviation of 1
  scaled,     ///< uniform, times 2^-200 to 2^200 for each row of A and each column of B
  sparse,     ///< uniform, but a quarter are 0, and so is the second row of A and the second column of B
  spread,     ///< uniform, times 2^0 to 2^11 for each element
  wild,       ///< the same, up to 2^63
  subnormal,  ///< B's are, and A's are large enough for the products to be normal
  infinite,   ///< uniform, but a few of A's are infinite or NaN
};

const char* name_of(Inputs inputs);

/// Element `index` of the buffer of `matrix`, which is 'A' or 'B'. It lies in that `line`: a row of op(A), or
/// a column of op(B).
double draw(Inputs inputs, char matrix, size_t index, size_t line);

}  // namespace bench::dgemm
