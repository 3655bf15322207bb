// The blocking of LU. A strip is factored by the kernels here, and a panel is several strips.
#include "common/choice.cl"
#include "common/inline.cl"

// All of LU's kernels make the same choice, since they must agree on the strips. A CPU's need next to nothing.
#define HOST_CHOICE (DEVICE_CPU || FITS(1, 256, 40000) ? 1 : FITS(2, 256, 16384) ? 2 : 3)
#ifndef TILE_STRIP  // tunable: 16 32 64
#define TILE_STRIP (DEVICE_CPU ? 32 : BY_CHOICE(64, 32, 16))  // a strip's columns
#endif
// The trailing matrix is updated once for every HOST_PANEL columns, which the host rounds up to whole strips.
#ifndef HOST_PANEL  // tunable: 64 128 256 512 1024
#define HOST_PANEL (DEVICE_CPU ? 128 : 512)
#endif
// A deeper product is faster, and a large matrix can afford it: a panel is at least 1/HOST_PANELS of the rest.
#ifndef HOST_PANELS  // tunable: 8 16 32 1024
#define HOST_PANELS 16
#endif

#if TILE_STRIP < 2 || TILE_STRIP > 256 || TILE_STRIP % 2 != 0
#error "TILE_STRIP must be even, from 2 to 256: its columns go in pairs, and its square stays in private memory"
#elif HOST_PANEL < 1 || HOST_PANEL > 1048576 || HOST_PANELS < 1 || HOST_PANELS > 1048576
#error "HOST_PANEL and HOST_PANELS must be from 1 to 1048576"
#endif
