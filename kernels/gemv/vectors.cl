// WIDTH neighbouring elements, as they are stored (Packed) and as Reals (Vector). Loading and converting are
// apart, so that many loads can start before the first is waited for.
#include "gemv/common.cl"

#define JOIN(name, width) name##width
#define WITH_WIDTH(name, width) JOIN(name, width)

#if WIDTH == 1
typedef Real Vector;
typedef Element Packed;
#define load_packed(from) (*(from))
#define spread(vector, to) (*(to) = (vector))
#define load_halves vload_half
#else
typedef WITH_WIDTH(REAL, WIDTH) Vector;
#define spread(vector, to) WITH_WIDTH(vstore, WIDTH)(vector, 0, to)
#define load_halves WITH_WIDTH(vload_half, WIDTH)
#if DEVICE_CPU  // at any alignment
typedef WITH_WIDTH(ELEMENT, WIDTH) Packed;
#define load_packed(from) WITH_WIDTH(vload, WIDTH)(0, from)
#else  // 16 aligned bytes
typedef uint4 Packed;
#define load_packed(from) (*(global const Packed*)(from))
#endif
#endif

INLINE Vector unpack(Packed packed) {
#if ELEMENT_BYTES == 2
  return load_halves(0, (const half*)&packed);
#elif WIDTH == 1
  return packed;
#else
  return WITH_WIDTH(WITH_WIDTH(as_, REAL), WIDTH)(packed);
#endif
}
