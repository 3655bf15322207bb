// The sizes that ring.cl can work with.

// The work-items copy a slab in rounds. A round takes whole rows and the slab whole rounds, and `moved` can
// step over one row or an even number.
#define ROUND (ITEMS * (ALIGNED ? 2 : 1))
#define WHOLE_ROUNDS(rows, columns)                             \
  (ROUND % (columns) == 0 && (rows) * (columns) % ROUND == 0 && \
   (ROUND == (columns) || ROUND / (columns) % 2 == 0))

#if WARP_Y < 16 || WARP_Y > 128 || WARP_Y % 16 != 0
#error "WARP_Y must be a multiple of 16, the height of one product, up to 128"
#elif WARP_X < 8 || WARP_X > 128 || WARP_X % (TRANS_B || WARP_X == 8 ? 8 : 16) != 0
#error "WARP_X must be 8 or a multiple of 16 (of 8 where B is transposed), up to 128"
#elif TILE_Y < 16 || TILE_Y > 512 || TILE_Y % WARP_Y != 0
#error "TILE_Y must be a multiple of WARP_Y, up to 512"
#elif TILE_X < 16 || TILE_X > 512 || TILE_X % WARP_X != 0
#error "TILE_X must be a multiple of WARP_X, from 16 to 512"
#elif MMA_K < 4 || DEPTH < 8 || DEPTH > 128 || DEPTH % (2 * MMA_K) != 0
#error "DEPTH must be a multiple of 2 * MMA_K, up to 128: two sets of fragments take turns"
#elif STAGES < 2 || STAGES > 16
#error "STAGES must be from 2 to 16: one buffer fills while another is read"
#elif A_COLUMNS % 16 != 0 || B_COLUMNS % 16 != 0
#error "DEPTH and TILE_X must be multiples of 16 where they run along a row, which is reordered in sixteens"
#elif !WHOLE_ROUNDS(A_ROWS, A_COLUMNS) || !WHOLE_ROUNDS(B_ROWS, B_COLUMNS)
#error "the warps cannot share DEPTH x TILE_Y and DEPTH x TILE_X elements evenly, by single rows or row pairs"
#endif
