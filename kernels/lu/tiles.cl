// The blocking of LU. A strip is factored by the kernels here, and a panel is several strips.
#include "common/inline.cl"

#ifndef TILE_STRIP  // tunable: 16 32 64
#define TILE_STRIP (DEVICE_CPU || DEVICE_LOCAL_BYTES < 40000 ? 32 : 64)
#endif
// The trailing matrix is updated once for every TILE_PANEL columns, which the host rounds up to whole strips.
#ifndef TILE_PANEL  // tunable: 64 128 256 512 1024
#define TILE_PANEL (DEVICE_CPU ? 128 : 512)
#endif

#if TILE_STRIP < 2 || TILE_STRIP > 256 || TILE_STRIP % 2 != 0
#error "TILE_STRIP must be even, from 2 to 256: its columns go in pairs, and its square stays in private memory"
#elif TILE_PANEL < 1 || TILE_PANEL > 1048576
#error "TILE_PANEL must be from 1 to 1048576"
#endif
