// On Hopper the operands need not pass through registers at all. A copy engine brings them to local memory, and
// wgmma multiplies them there, 64×256×16 at a time. The loop is in matrix/wgmma_loop.cl.

#ifndef TILE_Y  // tunable: 64 128
#define TILE_Y WANTED_Y
#endif
#ifndef TILE_X  // tunable: 64 128 192 256
#define TILE_X WANTED_X
#endif
#ifndef STAGES  // tunable: 3 4 6 8
#define STAGES (TILE_Y + TILE_X > 256 ? 4 : TILE_Y + TILE_X > 192 ? 6 : 8)  // buffers in the ring
#endif

#if TILE_Y != 64 && TILE_Y != 128
#error "TILE_Y must be 64 or 128"
#elif TILE_X < 64 || TILE_X > 256 || TILE_X % 64 != 0
#error "TILE_X must be 64, 128, 192 or 256"
#elif STAGES < 2 || STAGES > 16
#error "STAGES must be from 2 to 16: one buffer fills while another is read"
#endif

#define WARP_Y 16
#define WARP_X TILE_X
#include "hgemm/product.cl"
