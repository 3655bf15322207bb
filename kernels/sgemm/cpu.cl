// dgemm/cpu.cl for floats, with tunables of its own. A vector holds twice as many, so a tile is twice as wide.
#define SINGLE 1

#ifndef TILE_Y  // tunable: 48 96 192 264 516
#define TILE_Y USUAL_TILE_Y
#endif
#ifndef TILE_X  // tunable: 32 128 256 512
#define TILE_X USUAL_TILE_X
#endif
#ifndef DEPTH  // tunable: 64 128 256 384
#define DEPTH USUAL_DEPTH  // along k
#endif
#include "dgemm/cpu.cl"
