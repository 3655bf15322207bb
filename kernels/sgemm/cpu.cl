// dgemm/cpu.cl for floats, with tunables of its own. A vector holds twice as many, so a tile is twice as wide.
#define SINGLE 1

#ifndef TILE_Y  // tunable: 48 96 192 264 528
#define TILE_Y (!DEVICE_CPU ? 24 : SHARE >= 16384 ? 264 : 48)
#endif
#ifndef TILE_X  // tunable: 32 128 256 512
#define TILE_X (WIDE ? 256 : 32)
#endif
#ifndef DEPTH  // tunable: 64 128 256 384
#define DEPTH BY_CHOICE(256, 128, 64)
#endif
#include "dgemm/cpu.cl"
