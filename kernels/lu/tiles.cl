// The blocking of LU. A strip is factored by the kernels here, and a panel is several strips.

#ifndef TILE_STRIP
#define TILE_STRIP (DEVICE_CPU || DEVICE_LOCAL_BYTES < 40000 ? 32 : 64)
#endif
// The trailing matrix is updated once for every TILE_PANEL columns, a multiple of TILE_STRIP.
#ifndef TILE_PANEL
#define TILE_PANEL (DEVICE_CPU ? 128 : 512)
#endif

#define UNROLLED _Pragma("unroll")
#define INLINE static inline __attribute__((always_inline))
