// The sizes that tensor.cl takes unless a tunable says otherwise. The tile is the host's, where it fits.
#include "common/choice.cl"

// NVIDIA states 48 KiB of local memory whatever a card will take, so only a refusal tells. The first choice
// needs up to 128 KiB, the second 32 and the third 16.
#define HOST_CHOICE FIRST_CHOICE
#define USUAL_TILE_Y BY_CHOICE(WANTED_Y, WANTED_Y >= 64 ? 64 : 32, 32)
#define USUAL_TILE_X BY_CHOICE(WANTED_X, WANTED_X >= 64 ? 64 : 32, 32)
#define USUAL_MMA_K (ALIGNED ? 8 : 4)  // the deeper instruction needs registers that narrow copies use up

// A larger tile gives each warp a larger part.
#define AREA (USUAL_TILE_Y * USUAL_TILE_X)
#define USUAL_WARP_Y (AREA >= 16384 && ALIGNED ? 64 : AREA >= 4096 ? 32 : 16)
#define USUAL_WARP_X (AREA >= 16384 && !ALIGNED ? 64 : AREA >= 2048 ? 32 : AREA >= 1024 ? 16 : 8)

// A small tile is through a short ring before memory can answer. Other work-groups on the unit hide that wait,
// so only one that is alone gets a long ring. That has deeper slabs where they are faster, and else more of them.
#if !defined(ALONE)
#define ALONE 0
#endif
#define LONG_RING (ALONE && HOST_CHOICE == 1)
#define USUAL_DEPTH (!LONG_RING || !ALIGNED || AREA == 1024 ? 16 : AREA < 1024 ? 64 : 32)
#define USUAL_STAGES BY_CHOICE(LONG_RING && USUAL_DEPTH == 16 ? 8 : 4, 2, 2)
