// WIDTH neighbouring elements as they are stored. Loading and converting are apart, so that many loads can start
// before the first is waited for.
#include "gemv/vectors.cl"

// One element. A half gets a whole register: putting two in one would have to wait for both loads.
#if ELEMENT_BYTES == 2
typedef uint Single;
#else
typedef Element Single;
#endif

#if DEVICE_CPU && WIDTH > 1  // at any alignment
typedef WITH_WIDTH(ELEMENT, WIDTH) Packed;
#define load_packed(from) WITH_WIDTH(vload, WIDTH)(0, from)
#elif WIDTH == 1
typedef Single Packed;
#define load_packed(from) (*(from))
#else
#if WIDTH * ELEMENT_BYTES == 4
typedef uint Packed;
#elif WIDTH * ELEMENT_BYTES == 8
typedef uint2 Packed;
#else
typedef uint4 Packed;
#endif
#define load_packed(from) (*(global const Packed*)(from))
#endif

INLINE Real real_of(Single single) {
#if ELEMENT_BYTES == 2
  const ushort bits = single;
  return vload_half(0, (const half*)&bits);
#else
  return single;
#endif
}

INLINE Vector unpack(Packed packed) {
#if WIDTH == 1
  return real_of(packed);
#elif ELEMENT_BYTES == 2 && !DEVICE_CPU  // word by word, or NVIDIA's compiler takes a guarded load apart
  const uint* words = (const uint*)&packed;
  Real lanes[WIDTH];
  FOR_EACH(i, WIDTH) lanes[i] = real_of(words[i / 2] >> i % 2 * 16);
  return WITH_WIDTH(vload, WIDTH)(0, lanes);
#elif ELEMENT_BYTES == 2
  return WITH_WIDTH(vload_half, WIDTH)(0, (const half*)&packed);
#else
  return WITH_WIDTH(WITH_WIDTH(as_, REAL), WIDTH)(packed);
#endif
}
