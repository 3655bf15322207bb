// One work-group (pivot.cl) is slow to read a tall strip. So here a team of work-groups keeps the
// strip in local memory, TILE_TEAM rows each, and agrees on each pivot through messages in global memory.
// Where that would take more members than there are compute units, the host defines TALL, which doubles the rows.
//
// OpenCL does not promise that work-groups run at the same time, so the team first holds a roll call. Unless
// all answer in time, they leave the matrix untouched and the last to arrive factors the strip alone. That
// needs only what NVIDIA does promise: a work-group that has started keeps making progress.
#ifndef TILE_TEAM  // tunable: 32 64 128 256
#define TILE_TEAM 128  // one member's rows
#endif
#ifndef ITEMS  // tunable: 128 256 512 1024
#define ITEMS 512  // in each member; the host forms no team of more than ITEMS / 2 members
#endif
#ifndef PATIENCE  // tunable: 20000
#define PATIENCE 20000  // looks at the roll before giving up: some milliseconds
#endif
#define HOST_ITEMS ITEMS
#if TALL
#define TILE_ROWS (2 * TILE_TEAM)
#else
#define TILE_ROWS TILE_TEAM
#endif
#include "lu/pivot_alone.cl"

#if ITEMS < 1 || ITEMS > 8192
#error "ITEMS must be from 1 to 8192"
#elif DEVICE_NVIDIA_SM >= 80 && ITEMS % 32 != 0
#error "ITEMS must be a multiple of 32 on this device: whole warps search for the pivot"
#elif TILE_TEAM < 1 || ITEMS % TILE_ROWS != 0 || ITEMS < 2 * TILE_ROWS
#error "TILE_TEAM must divide ITEMS: every row has the same number of work-items, and at least two"
#elif ITEMS < TILE_STRIP
#error "ITEMS must be at least TILE_STRIP: a work-item sends each element of the pivot's row"
#elif TILE_TEAM * TILE_STRIP % ITEMS != 0
#error "ITEMS must divide TILE_TEAM * TILE_STRIP: the work-items share those elements evenly"
#elif DEVICE_NVIDIA_SM >= 80 && TILE_STRIP > 32 && TILE_STRIP % 32 != 0
#error "a TILE_STRIP above 32 must be a multiple of 32 on this device: whole warps search for the pivot"
#elif PATIENCE < 0 || PATIENCE > 2147483647
#error "PATIENCE must be from 0 to 2147483647"
#endif

enum { UNDECIDED, TOGETHER, ALONE, DISMISSED };

// roll[0] counts the arrivals, and roll[1] is the decision. Both start at 0.
INLINE int answer_roll_call(volatile global int* roll) {
  const bool last = atomic_inc(roll) == (int)get_num_groups(0) - 1;
  for (int looks = 0; !last && looks < PATIENCE && roll[1] == UNDECIDED; ++looks) {
  }
  const int proposal = last ? TOGETHER : DISMISSED;
  const int earlier = atomic_cmpxchg(roll + 1, UNDECIDED, proposal);
  const int decision = earlier == UNDECIDED ? proposal : earlier;
  return decision == DISMISSED && last ? ALONE : decision;
}

// A message is 64 bits, sent as two words that each carry half of it and a tag. A word is written whole, so a
// reader that sees the tag has the data too, and no fence is needed.
INLINE void send(volatile global ulong2* box, ulong message, uint tag) {
  *box = (ulong2)(upsample(tag, (uint)message), upsample(tag, (uint)(message >> 32)));
}

INLINE ulong receive(volatile global ulong2* box, uint tag) {
  ulong2 words;
  do {
    words = *box;
  } while (words.x >> 32 != tag || words.y >> 32 != tag);
  return upsample((uint)words.y, (uint)words.x);
}

// `rolls` has two counters for each strip. `mail` has 2 · (2 + TILE_STRIP) boxes for each member. Both are
// zero when a factorisation starts.
__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void factor_strip_together(global double* a, int n, long ld, int first, global int* pivots,
                                  volatile global int* rolls, volatile global ulong2* mail) {
  local double block[TILE_ROWS][TILE_STRIP + 1];
  local ulong own_sizes[TILE_ROWS];
  local int places[TILE_ROWS];  // where each row would lie by now, had the exchanges been made
  local int open_places[TILE_ROWS];  // the same, or INT_MAX for a row that has been a pivot
  local ulong sizes[ITEMS];
  local int rows[ITEMS];
  local double pivot_row[TILE_STRIP];
  local double inverses[TILE_STRIP];  // of the pivots
  local int pivot_place;
  local int decision;
  const int id = get_local_id(0);
  const int member = get_group_id(0);
  const int team = get_num_groups(0);
  const int top = first + member * TILE_ROWS;
  const int width = min(TILE_STRIP, n - first);

  if (id == 0) decision = answer_roll_call(rolls + 2 * (first / TILE_STRIP));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (decision == ALONE) factor_alone(a, n, ld, first, pivots, sizes, rows);
  if (decision != TOGETHER) return;

#pragma unroll 16  // all of an ordinary member's loads; a tall one has too few registers for its 32
  for (int step = 0; step < TILE_ROWS * TILE_STRIP; step += ITEMS) {
    const int r = (step + id) / TILE_STRIP, c = (step + id) % TILE_STRIP;
    block[r][c] = top + r < n && c < width ? a[(top + r) * ld + first + c] : 0;
  }
  // Several work-items share a row. The first keeps the next pivot's column up to date, so that the bidding
  // need not wait for the others, which take the remaining columns in turn.
  const int r = id % TILE_ROWS;
  const int turn = id / TILE_ROWS;
  int place = top + r;
  bool open = place < n;
  double multiplier = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int p = 0; p < width; ++p) {
    // Nobody can get more than one column ahead, so two sets of boxes are enough.
    const uint tag = first + p + 1;
    volatile global ulong2* bids = mail + p % 2 * team * (2 + TILE_STRIP);
    volatile global ulong2* offered_rows = bids + 2 * team;
    const bool behind = open && p > 0;  // by the previous pivot

    if (turn == 0) {
      if (behind) block[r][p] -= multiplier * pivot_row[p];
      own_sizes[r] = open ? magnitude(block[r][p]) : 0;
      open_places[r] = open ? place : INT_MAX;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Each member bids its largest element, and then offers the row that it lies in.
    const int best = id < max(TILE_STRIP, 32) ? largest(own_sizes, open_places, TILE_ROWS) : 0;
    if (id < 2) send(bids + 2 * member + id, id == 0 ? own_sizes[best] : (ulong)open_places[best], tag);
    if (turn != 0 && behind) {
#pragma unroll 4
      for (int c = p + turn; c < width; c += ITEMS / TILE_ROWS - 1) block[r][c] -= multiplier * pivot_row[c];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < TILE_STRIP) send(offered_rows + member * TILE_STRIP + id, as_ulong(block[best][id]), tag);
#if DEVICE_NVIDIA_SM == 0
    barrier(CLK_GLOBAL_MEM_FENCE);  // a simulator runs work-items one by one: all must send before one waits
#endif

    if (id < 2 * team) {
      const ulong message = receive(bids + id, tag);
      if (id % 2 == 0) sizes[id / 2] = message;
      if (id % 2 == 1) rows[id / 2] = message;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < max(TILE_STRIP, 32)) {
      const int winner = largest(sizes, rows, team);
      if (id < TILE_STRIP) pivot_row[id] = as_double(receive(offered_rows + winner * TILE_STRIP + id, tag));
      if (id == p) {
        inverses[p] = 1 / pivot_row[p];
        pivot_place = rows[winner];
        if (member == 0) pivots[first + p] = rows[winner];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (open && place == pivot_place) {
      place = first + p;
      open = false;
    } else if (open) {
      if (place == first + p) place = pivot_place;
      multiplier = block[r][p] * inverses[p];  // column p is scaled only at the end, since they all read it
    }
  }

  if (turn == 0) places[r] = place;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 16
  for (int step = 0; step < TILE_ROWS * TILE_STRIP; step += ITEMS) {
    const int row = (step + id) / TILE_STRIP, c = (step + id) % TILE_STRIP;
    const bool in_lower = first + c < places[row];
    if (top + row >= n || c >= width) continue;
    a[places[row] * ld + first + c] = in_lower ? block[row][c] * inverses[c] : block[row][c];
  }
}
