// A team (pivot_team.cl) waits for two messages through global memory in every column. A short strip needs no
// team: one work-group has a work-item for each row, and half of that row at a time in its registers.
// No row moves here. Each knows where it would lie by now, and exchange_rows moves the strip with the rest.
#ifndef HOST_SHORT  // tunable: 128 256 512
#define HOST_SHORT 512  // the most rows. Those work-items have all of an NVIDIA compute unit's registers
#endif
#define ROWS_STAY
#include "lu/largest.cl"

#if HOST_SHORT < 1 || HOST_SHORT > 8192 || HOST_SHORT % LANES != 0
#error "HOST_SHORT must be from 1 to 8192, and on NVIDIA a multiple of 32: whole warps search for the pivot"
#elif TILE_STRIP % 4 != 0
#error "TILE_STRIP must be a multiple of 4: each half of a row is read in pairs"
#endif

#define HALF (TILE_STRIP / 2)
#define FOR_EACH_COLUMN(c) UNROLLED for (int c = 0; c < HALF; ++c)

INLINE void show_row(local double* to, const double* row) { FOR_EACH_COLUMN(c) to[c] = row[c]; }

__attribute__((reqd_work_group_size(HOST_SHORT, 1, 1)))
kernel void factor_short_strip(global double* a, int n, long ld, int first, global int* pivots) {
  local double finished[HOST_SHORT][HALF + 1];
  local double pivot_rows[2][HALF] __attribute__((aligned(16)));
  local ulong sizes[HOST_SHORT / LANES];
  local int places[HOST_SHORT / LANES];
  const int id = get_local_id(0);
  const int height = n - first;
  const int width = min(TILE_STRIP, height);
  const bool has_row = id < height;
  int place = id;  // rows and columns count from the strip's corner
  a += first * ld + first;

  for (int left = 0; left < width; left += HALF) {
    double row[HALF];
    UNROLLED for (int c = 0; c < HALF; c += 2) {
      const double2 pair = has_row && left + c < width ? *(global const double2*)(a + id * ld + left + c) : 0;
      row[c] = pair.x, row[c + 1] = pair.y;
    }

    // The second half catches up with the pivots of the first.
    for (int p = 0; p < left; ++p) {
      if (place == p) show_row(pivot_rows[p % 2], row);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (has_row && place > p) {
        const double multiplier = finished[id][p];
        FOR_EACH_COLUMN(c) row[c] -= multiplier * pivot_rows[p % 2][c];
      }
    }

    // Registers have no variable index, so each step shifts the row: the pivot's column is always row[0].
    for (int p = left; p < min(left + HALF, width); ++p) {
      const bool open = has_row && place >= p;
      const ulong size = open ? magnitude(row[0]) : 0;
      if (leads_its_lanes(size, open ? place : INT_MAX)) {
        sizes[id / LANES] = size;
        places[id / LANES] = open ? place : INT_MAX;
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      const int winner = places[largest(sizes, places, HOST_SHORT / LANES)];
      place = place == winner ? p : place == p ? winner : place;
      if (place == p) {
        show_row(pivot_rows[0], row);
        pivots[first + p] = first + winner;
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      if (has_row) {
        const double multiplier = place > p ? row[0] * (1 / pivot_rows[0][0]) : 0;
        finished[id][p - left] = place > p ? multiplier : row[0];
        FOR_EACH_COLUMN(c) if (c > 0) row[c - 1] = row[c] - multiplier * pivot_rows[0][c];
      }
    }

    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#pragma unroll 4
    for (int i = id; i < height * HALF; i += HOST_SHORT) {
      if (left + i % HALF < width) a[i / HALF * ld + left + i % HALF] = finished[i / HALF][i % HALF];
    }
  }
}
