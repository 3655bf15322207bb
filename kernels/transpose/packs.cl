// What vector.cl and thin.cl share. Each defines ITEMS, and a tile of TILE_X by TILE_Y elements.

// In elements: the unit in which a GPU writes memory, and the widest access of one work-item.
#define SECTOR (32 / REAL_BYTES)
#define WIDTH (16 / REAL_BYTES)

#if REAL_BYTES == 4
typedef float4 Vector;
#else
typedef double2 Vector;
#endif
typedef union {
  Vector all;
  REAL each[WIDTH];
} Pack;

// Shares the indexes below `count` among the work-items, in a loop that is unrolled unless it is so long that
// compiling would take minutes.
#if TILE_X * TILE_Y <= 128 * ITEMS
#define MAYBE_UNROLLED _Pragma("unroll")
#else
#define MAYBE_UNROLLED
#endif
#define FOR_EACH(i, count)                                                                          \
  MAYBE_UNROLLED for (int base = 0, i = get_local_id(0); base < (count); base += ITEMS, i += ITEMS) \
    if ((count) % ITEMS == 0 || i < (count))
