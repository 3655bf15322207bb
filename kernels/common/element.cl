// Arrays of doubles, floats or halves, whichever ELEMENT_BYTES says. An array holds Elements, and arithmetic is on
// Reals. Halves are only loaded and stored, so they need no cl_khr_fp16.
#include "common/inline.cl"

#if ELEMENT_BYTES == 8
#define ELEMENT double
#define REAL double
#elif ELEMENT_BYTES == 4
#define ELEMENT float
#define REAL float
#else
#define ELEMENT ushort
#define REAL float
#endif
typedef ELEMENT Element;
typedef REAL Real;

INLINE Real load_element(global const Element* from) {
#if ELEMENT_BYTES == 2
  return vload_half(0, (global const half*)from);
#else
  return *from;
#endif
}

// Sets an element to alpha · sum + beta · itself. With beta at 0 it is not read: it may hold anything.
INLINE void update_element(global Element* to, Real alpha, Real sum, Real beta) {
  const Real value = beta == 0 ? alpha * sum : alpha * sum + beta * load_element(to);
#if ELEMENT_BYTES == 2
  vstore_half(value, 0, (global half*)to);
#else
  *to = value;
#endif
}
