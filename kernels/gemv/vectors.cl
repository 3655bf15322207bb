// WIDTH neighbouring Reals, and dot products of them.
#include "gemv/finish.cl"

#define JOIN(name, width) name##width
#define WITH_WIDTH(name, width) JOIN(name, width)

#if WIDTH == 1
typedef Real Vector;
#define spread(vector, to) (*(to) = (vector))
#else
typedef WITH_WIDTH(REAL, WIDTH) Vector;
#define spread(vector, to) WITH_WIDTH(vstore, WIDTH)(vector, 0, to)
#endif

// A dot product in the making. A CPU keeps it in a vector, and a GPU in one chain of multiply-adds.
#if DEVICE_CPU
typedef Vector Dot;
INLINE Dot add_products(Dot sum, Vector a, Vector b) { return sum + a * b; }
INLINE Real total_of(Dot sum) {
  Real lanes[WIDTH], total = 0;
  spread(sum, lanes);
  FOR_EACH(i, WIDTH) total += lanes[i];
  return total;
}
#else
typedef Real Dot;
INLINE Dot add_products(Dot sum, Vector a, Vector b) {
  Real of_a[WIDTH], of_b[WIDTH];
  spread(a, of_a);
  spread(b, of_b);
  FOR_EACH(i, WIDTH) sum += of_a[i] * of_b[i];
  return sum;
}
INLINE Real total_of(Dot sum) { return sum; }
#endif
