// The multiply-adds move to the matrix units, where one instruction, mma.sync, does a 16×8×16 product for a whole
// warp. The loop is in matrix/mma_loop.cl.

// NVIDIA states 48 KiB of local memory whatever a card will take, so only a refusal tells. The first choice
// needs up to 96 KiB, the second 48 and the third 32.
#include "common/choice.cl"
#define HOST_CHOICE FIRST_CHOICE
#ifndef TILE_Y  // tunable: 64 128 256
#define TILE_Y BY_CHOICE(WANTED_Y, WANTED_Y, 64)
#endif
#ifndef TILE_X  // tunable: 64 128 256
#define TILE_X BY_CHOICE(WANTED_X, 64, 64)
#endif
#ifndef STAGES  // tunable: 2 3 4
#define STAGES BY_CHOICE(3, 2, 2)  // buffers in the ring
#endif

#if TILE_Y != 64 && TILE_Y != 128 && TILE_Y != 256
#error "TILE_Y must be 64, 128 or 256"
#elif TILE_X != 64 && TILE_X != 128 && TILE_X != 256
#error "TILE_X must be 64, 128 or 256"
#elif TILE_Y * TILE_X > 32768
#error "TILE_Y * TILE_X must be at most 32768: the tile stays in registers"
#elif STAGES < 2 || STAGES > 16
#error "STAGES must be from 2 to 16: one buffer fills while another is read"
#endif

#define WARP_Y (TILE_Y >= 128 ? 64 : 32)
#define WARP_X (TILE_X >= 128 ? 64 : 32)
#include "hgemm/product.cl"
