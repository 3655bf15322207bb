// A kernel file lists its configurations from the fastest to the smallest, and takes the first that fits:
//
//     #define HOST_CHOICE (FITS(1, 256, 32768) ? 1 : FITS(2, 64, 16384) ? 2 : 3)
//     #define TILE_X BY_CHOICE(128, 64, 32)
//
// A device may still refuse what its stated limits allow. The host then builds the file again with a higher
// FIRST_CHOICE. It reads HOST_CHOICE, and labels a row that took any but the first.
#if !defined(FIRST_CHOICE)
#define FIRST_CHOICE 1
#endif

// Whether configuration number `choice` is still open, and the device has its work-items and local memory.
#define FITS(choice, items, local_bytes) \
  ((choice) >= FIRST_CHOICE && (items) <= DEVICE_MAX_GROUP && (local_bytes) <= DEVICE_LOCAL_BYTES)

#define BY_CHOICE(first, second, third) (HOST_CHOICE == 1 ? (first) : HOST_CHOICE == 2 ? (second) : (third))
#define AT_MOST(value, most) ((value) < (most) ? (value) : (most))
