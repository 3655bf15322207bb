// Multiply-adds of float or double. Each adds exactly 1, so the result counts them.
// The host defines USE_FMA, and what peak/chains.cl needs.

typedef VECTOR Chain;
#define TO_CHAIN(v) (v)
#define FROM_CHAIN(x) (x)

#if USE_FMA
#define STEP(x, next, repeat) fma(x, (VECTOR)factor, (VECTOR)term)
#else
#define STEP(x, next, repeat) ((x) * factor + term)  // some compilers call a slow library routine for fma()
#endif

#include "peak/chains.cl"
