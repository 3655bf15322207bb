// The sizes that slabs.cl can work with.

// The work-items move a slab in rounds of a vector each. A round takes whole rows, and the slab whole rounds.
#define WHOLE_ROUNDS(side, k_along_rows) \
  (WIDTH * ITEMS % ((k_along_rows) ? DEPTH : (side)) == 0 && DEPTH * (side) % (WIDTH * ITEMS) == 0)

#if TILE_Y < 1 || TILE_Y > 1024 || TILE_X < 1 || TILE_X > 1024 || TILE_Y * TILE_X > 65536
#error "TILE_Y and TILE_X must be from 1 to 1024, and their product at most 65536: the tile stays in registers"
#elif DEPTH < 2 || DEPTH > 128 || DEPTH % WIDTH != 0
#error "DEPTH must be even (for floats, a multiple of 4), from 2 to 128"
#elif BLOCK_ROWS < 2 || BLOCK_ROWS > 32 || BLOCK_ROWS % WIDTH != 0
#error "BLOCK_ROWS must be even (for floats, a multiple of 4), from 2 to 32"
#elif BLOCK_PAIRS < 1 || BLOCK_PAIRS > 16 || 2 * BLOCK_PAIRS % WIDTH != 0
#error "BLOCK_PAIRS must be from 1 to 16, and even for floats"
#elif BLOCK_ROWS * BLOCK_PAIRS > 128 || DEPTH * BLOCK_ROWS * BLOCK_PAIRS > 4096
#error "BLOCK_ROWS * BLOCK_PAIRS must be at most 128, and DEPTH times that at most 4096: the loops are unrolled"
#elif TILE_X % (16 * BLOCK_PAIRS) != 0
#error "TILE_X must be a multiple of 16 * BLOCK_PAIRS: work-items form patches that are 8 wide"
#elif TILE_Y % ((ITEMS_X == 8 ? 2 : 4) * BLOCK_ROWS) != 0
#error "TILE_Y must be a multiple of 4 * BLOCK_ROWS (or of 2 * BLOCK_ROWS, in a tile that is one patch wide)"
#elif !WHOLE_ROUNDS(TILE_Y, !TRANS_A) || !WHOLE_ROUNDS(TILE_X, TRANS_B)
#error "the work-items cannot share DEPTH x TILE_Y and DEPTH x TILE_X elements evenly, whole rows at a time"
#endif
