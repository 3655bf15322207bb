// The sizes that register.cl takes unless a tunable says otherwise. The tile is the host's, where it fits.
#include "common/choice.cl"

#define HOST_CHOICE (FITS(1, 128, 32768) ? 1 : FITS(2, 64, 16384) ? 2 : 3)
#define USUAL_TILE_Y BY_CHOICE(WANTED_Y, 64, 32)
#define AREA (TILE_Y * TILE_X)
// Deep slabs halve the barriers. But turning a deep slab round meets bank conflicts, and with two to turn those
// cost more than is saved.
#define DEPTH_PAYS (HOST_CHOICE == 1 && DEVICE_NVIDIA_SM == 90 && ALIGNED && (TRANS_A || !TRANS_B))

#if SINGLE

// A float takes half the registers, so a work-item's block can be twice as large: with 16×8, six loads from local
// memory feed 128 multiply-adds. That takes nearly all of NVIDIA's 255 registers, so other devices get 8×8.
// In a small tile, small blocks keep more work-items busy.
#define SMALL (HOST_CHOICE == 1 && !DEVICE_CPU && AREA < 8192)
#define USUAL_TILE_X BY_CHOICE(DEVICE_MAX_GROUP >= 256 ? WANTED_X : AT_MOST(WANTED_X, 8192 / WANTED_Y), 64, 64)
#define LARGE (DEVICE_NVIDIA_SM && AREA >= 16384)
#define USUAL_BLOCK_ROWS (LARGE ? 16 : AREA < 2048 || (SMALL && AREA == 2048 && TILE_Y < 64) ? 4 : 8)
// But a slab of A must have a vector for each of them, so the flattest tile has wide blocks.
#define USUAL_BLOCK_PAIRS ((SMALL && TILE_X < 8 * TILE_Y) || TILE_X < 64 ? 2 : 4)
#define USUAL_DEPTH (SMALL || (AREA == 8192 && DEPTH_PAYS) ? 16 : 8)
// The second copy of the loop pays in all but the oblong tiles with a side of 128, where it costs registers.
#define USUAL_LOOPS (DEVICE_CPU ? 1 : (TILE_Y >= 128) == (TILE_X >= 128) || (AREA == 8192 && !ALIGNED) ? 3 : 2)

#else

// With so little to do, a unit is waiting rather than working. Blocks of 2×2 spread it over more work-items.
#define TINY (HOST_CHOICE == 1 && WANTED_Y < 32)
#define USUAL_TILE_X BY_CHOICE(AT_MOST(WANTED_X, 8192 / WANTED_Y), 32, 32)
#define USUAL_BLOCK_ROWS (TILE_Y >= 64 || HOST_CHOICE == 3 ? 8 : TINY ? 2 : 4)
#define USUAL_BLOCK_PAIRS (TILE_X >= 64 ? 4 : TINY ? 1 : 2)
#define SMALL (WANTED_Y * WANTED_X <= 1024 && DEPTH_PAYS)
// The largest tile's deep slabs take 49 KB, which Hopper allows though it states 48.
#define USUAL_DEPTH (TINY || SMALL || (WANTED_Y * WANTED_X >= 8192 && DEPTH_PAYS) ? 16 : 8)
#define USUAL_LOOPS (SMALL ? 2 : 1)

#endif
