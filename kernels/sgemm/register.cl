// dgemm/register.cl for floats, with tunables of its own. That file supplies the USUAL_ values.
#define SINGLE 1

#ifndef TILE_Y  // tunable: 16 32 64 128 256
#define TILE_Y USUAL_TILE_Y
#endif
#ifndef TILE_X  // tunable: 32 64 128 256
#define TILE_X USUAL_TILE_X
#endif
#ifndef DEPTH  // tunable: 8 16 32
#define DEPTH USUAL_DEPTH  // of a slab, along k
#endif
#ifndef BLOCK_ROWS  // tunable: 4 8 16
#define BLOCK_ROWS USUAL_BLOCK_ROWS  // one work-item's rows
#endif
#ifndef BLOCK_PAIRS  // tunable: 2 4 8
#define BLOCK_PAIRS USUAL_BLOCK_PAIRS  // and its pairs of columns
#endif
#ifndef LOOPS  // tunable: 1 2 3
#define LOOPS USUAL_LOOPS  // the way through k: see dgemm/feed.cl
#endif
#include "dgemm/register.cl"
