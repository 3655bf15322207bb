// dgemm/register.cl for floats, with tunables of its own. A float takes half the registers, so a work-item's
// block can be twice as large: with 16×8, six loads from local memory feed 128 multiply-adds. That takes
// nearly all of the 255 registers that NVIDIA allows a work-item, so other devices get 8×8.
#define SINGLE 1

// Where there are few tiles, small blocks keep more work-items busy.
#define AREA BY_CHOICE(SHARE < 16384 || DEVICE_MAX_GROUP >= 256 ? SHARE : 8192, 4096, 2048)
#define LONG_EDGE (AREA >= 8192 ? 128 : AREA >= 2048 ? 64 : 32)
#define SHORT_EDGE (AREA >= 16384 ? 128 : AREA >= 4096 ? 64 : 32)
#define FEW_TILES (TILE_CHOICE == 1 && !DEVICE_CPU && TILE_Y * TILE_X <= 4096)
#ifndef TILE_Y  // tunable: 32 64 128 256
#define TILE_Y (WIDE || TILE_CHOICE == 3 ? SHORT_EDGE : LONG_EDGE)
#endif
#ifndef TILE_X  // tunable: 32 64 128 256
#define TILE_X (WIDE || TILE_CHOICE == 3 ? LONG_EDGE : SHORT_EDGE)
#endif
#ifndef DEPTH  // tunable: 8 16
#define DEPTH (FEW_TILES ? 16 : 8)
#endif
#ifndef BLOCK_ROWS  // tunable: 4 8 16
#define BLOCK_ROWS \
  (DEVICE_NVIDIA_SM && TILE_Y * TILE_X >= 16384 ? 16 : FEW_TILES || TILE_Y * TILE_X < 2048 ? 4 : 8)
#endif
#ifndef BLOCK_PAIRS  // tunable: 2 4 8
#define BLOCK_PAIRS (TILE_X < 64 || (FEW_TILES && TILE_Y < 64) ? 2 : 4)
#endif
#ifndef LOOPS  // tunable: 1 2
#define LOOPS (DEVICE_CPU ? 1 : 2)
#endif
#include "dgemm/register.cl"
