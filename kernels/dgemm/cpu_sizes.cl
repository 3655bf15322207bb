// The vectors of cpu.cl, and the sizes that it takes unless a tunable says otherwise.
#include "common/choice.cl"

#if SINGLE && DEVICE_VECTOR_BYTES >= 64
#define WIDTH 16
#elif SINGLE || DEVICE_VECTOR_BYTES >= 64
#define WIDTH 8
#else
#define WIDTH 4
#endif
#define JOIN(name, width) name##width
#define WITH_WIDTH(name, width) JOIN(name, width)
#if SINGLE
typedef WITH_WIDTH(float, WIDTH) Vector;
#else
typedef WITH_WIDTH(double, WIDTH) Vector;
#endif
#define load_vector WITH_WIDTH(vload, WIDTH)
#define store_vector WITH_WIDTH(vstore, WIDTH)

// The tile is the host's, unless its slab of B would not fit. The widest takes half of a 1 MiB cache.
#define HOST_CHOICE (FITS(1, 1, 524288) ? 1 : FITS(2, 1, 32768) ? 2 : 3)
#define MOST_ROW_BYTES \
  (HOST_CHOICE == 3 || DEVICE_LOCAL_BYTES < 262144 ? 128 : HOST_CHOICE == 1 && DEVICE_LOCAL_BYTES >= 1048576 ? 2048 : 1024)
#define USUAL_TILE_Y WANTED_Y
#if SINGLE
#define USUAL_TILE_X AT_MOST(WANTED_X, MOST_ROW_BYTES / 4)
#else
#define USUAL_TILE_X AT_MOST(WANTED_X, MOST_ROW_BYTES / 8)
#endif
#define USUAL_DEPTH BY_CHOICE(256, 128, 64)
