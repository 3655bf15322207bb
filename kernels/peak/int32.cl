// Multiply-adds of 32-bit integers. A compiler may rearrange integer arithmetic, and would turn a run of
// x * factor + term into one. So each chain adds the square of the next, which no algebra shortens.

typedef VECTOR Chain;
#define TO_CHAIN(v) (v)
#define FROM_CHAIN(x) (x)
#define STEP(x, next, repeat) ((next) * (next) + (x))

#include "peak/chains.cl"
