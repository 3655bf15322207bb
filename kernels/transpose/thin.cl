// A square tile on a thin matrix is mostly empty. Here a tile spans the whole short side, and is as long as
// it takes to keep the memory busy.
//
// Think of the matrix as many records of FIELDS elements. One side of the transpose holds record after
// record, so a tile is a single contiguous run there. The other holds a plane for each field, and a tile is
// one run in each plane. TO_PLANES says which side is the output. As in vector.cl, each run of the output
// slides back to the start of a sector, and a halo of earlier records supplies what that takes in.
#include "common/choice.cl"

#define HOST_CHOICE (FITS(1, 256, 32768) ? 1 : FITS(2, 128, 16384) ? 2 : 3)
#ifndef LEAST_BYTES  // tunable: 4096 8192 16384 32768
#define LEAST_BYTES BY_CHOICE(16384, 4096, 2048)  // in a tile; the first is as much as in vector.cl
#endif
#ifndef STEP_BYTES  // tunable: 64 128 256
#define STEP_BYTES BY_CHOICE(128, 64, 32)  // a run in a plane is a multiple of this; the first is a cache line
#endif
#ifndef ITEMS  // tunable: 64 128 256 512 1024
#define ITEMS BY_CHOICE(DEVICE_MAX_GROUP >= 512 && !DEVICE_CPU ? 512 : 256, 128, 32)
#endif

#if FIELDS > 96
#error "FIELDS must be at most 96, for the shortest tile to fit in 32 KiB"
#elif LEAST_BYTES < 1 || LEAST_BYTES > 262144
#error "LEAST_BYTES must be from 1 to 262144"
#elif STEP_BYTES < 32 || STEP_BYTES > 4096 || STEP_BYTES % 32 != 0
#error "STEP_BYTES must be a whole number of 32-byte sectors, up to 4096"
#elif ITEMS < 32 || ITEMS > 8192
#error "ITEMS must be from 32 to 8192"
#else
#define TILE_X (((LEAST_BYTES - 1) / (FIELDS * STEP_BYTES) + 1) * STEP_BYTES / REAL_BYTES)  // records
#endif

#define TILE_Y FIELDS
#define TILE_HALO SECTOR  // the host covers this many records more, less one, since the last run slides too
#define ELEMENTS (TILE_X * FIELDS)
#include "transpose/packs.cl"

// An odd pitch puts one field of neighbouring records in different banks.
typedef REAL Record[FIELDS | 1];

// Element i of `records` records, in the order of the input.
#if TO_PLANES
#define RECORD(i, records) ((i) / FIELDS)
#define FIELD(i, records) ((i) % FIELDS)
#define INPUT(i, records, first) in[(first) * FIELDS + (i)]
#else
#define RECORD(i, records) ((i) % (records))
#define FIELD(i, records) ((i) / (records))
#define INPUT(i, records, first) in[FIELD(i, records) * length + (first) + RECORD(i, records)]
#endif

// A run of the output has PER_RECORD elements of each record.
#define PER_RECORD (TO_PLANES ? 1 : FIELDS)
#define RUN (TILE_X * PER_RECORD)

// Element `at` of a run, which is negative in the halo.
static inline REAL in_run(local const Record* tile, uint run, int at) {
  const uint from_halo = at + TILE_HALO * PER_RECORD;
  return tile[from_halo / PER_RECORD][run + from_halo % PER_RECORD];
}

__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void transpose(global const REAL* restrict in, global REAL* restrict out, ulong rows, ulong cols,
                      ulong in_offset, ulong out_offset) {
  local Record tile[TILE_HALO + TILE_X];
  const long length = TO_PLANES ? rows : cols;
  const long first = (long)get_group_id(0) * TILE_X;
  const int records = min((long)TILE_X, length - first);  // none, or fewer, where only a halo is left
  const bool slides = (TO_PLANES ? length | out_offset : out_offset) % SECTOR != 0;
  const int halo = slides && first > 0 ? TILE_HALO : 0;
  in += in_offset;

  // Every load is under way before the first value is needed.
  REAL held[(ELEMENTS + ITEMS - 1) / ITEMS];
  FOR_EACH(i, ELEMENTS) held[base / ITEMS] = RECORD(i, TILE_X) < records ? INPUT(i, TILE_X, first) : 0;
  for (int i = get_local_id(0); i < halo * FIELDS; i += ITEMS) {
    if (RECORD(i, TILE_HALO) - TILE_HALO < records)
      tile[RECORD(i, TILE_HALO)][FIELD(i, TILE_HALO)] = INPUT(i, TILE_HALO, first - TILE_HALO);
  }
  FOR_EACH(i, ELEMENTS) tile[TILE_HALO + RECORD(i, TILE_X)][FIELD(i, TILE_X)] = held[base / ITEMS];
  barrier(CLK_LOCAL_MEM_FENCE);

  const int begin = -halo * PER_RECORD;
  const int end = records * PER_RECORD;
  FOR_EACH(i, ELEMENTS / WIDTH) {
    const int run = i / (RUN / WIDTH);
    const ulong start = out_offset + run * length + first * PER_RECORD;
    const int at = i % (RUN / WIDTH) * WIDTH - (int)(start % SECTOR);
    if (at >= begin && at + WIDTH <= end) {
      Pack pack;
#pragma unroll
      for (int e = 0; e < WIDTH; ++e) pack.each[e] = in_run(tile, run, at + e);
      *(global Vector*)(out + start + at) = pack.all;
    } else {
      for (int e = max(at, begin); e < min(at + WIDTH, end); ++e) out[start + e] = in_run(tile, run, e);
    }
  }
}
