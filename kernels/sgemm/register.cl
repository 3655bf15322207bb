// dgemm/register.cl for floats, with tunables of its own. A float takes half the registers, so a work-item's
// block can be twice as large: with 16×8, six loads from local memory feed 128 multiply-adds. That takes
// nearly all of the 255 registers that NVIDIA allows a work-item, so other devices get 8×8.
#define SINGLE 1

#ifndef TILE_Y  // tunable: 32 64 128 256
#define TILE_Y BY_CHOICE(SHARE >= 8192 ? 128 : SHARE >= 2048 ? 64 : 32, 64, 32)
#endif
#ifndef TILE_X  // tunable: 32 64 128 256
#define TILE_X BY_CHOICE(SHARE >= 16384 && DEVICE_MAX_GROUP >= 256 ? 128 : SHARE >= 4096 ? 64 : 32, 64, 64)
#endif
#ifndef DEPTH  // tunable: 8 16
#define DEPTH 8
#endif
#ifndef BLOCK_ROWS  // tunable: 4 8 16
#define BLOCK_ROWS (DEVICE_NVIDIA_SM && TILE_Y * TILE_X >= 16384 ? 16 : TILE_Y * TILE_X >= 2048 ? 8 : 4)
#endif
#ifndef BLOCK_PAIRS  // tunable: 2 4 8
#define BLOCK_PAIRS (TILE_X >= 64 ? 4 : 2)
#endif
#ifndef LOOPS  // tunable: 1 2
#define LOOPS (DEVICE_CPU ? 1 : 2)
#endif
#include "dgemm/register.cl"
