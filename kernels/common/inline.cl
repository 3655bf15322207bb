// An array stays in registers only if every index into it is a constant. So the loops over such an array are
// unrolled, and the functions that take it are inlined.
#define UNROLLED _Pragma("unroll")
#define INLINE static inline __attribute__((always_inline))
