// One shuffle for each work-item, from memory to memory, so that the host can show a wrong result beside
// its cause. Compiling takes far longer than running, so one kernel holds all 25 pairs of widths.
// Where that does not build, the host defines IN and ONLY_OUT, to find the pairs that are to blame.

#include "shuffle/shuffle.cl"

#define PAIR(in, out)                                                                 \
  if (in_width == in && out_width == out) {                                           \
    const VECTOR(out) mask = LOAD(out, trial, masks);                                 \
    const VECTOR(out) result =                                                        \
        SHUFFLE(in, out, LOAD_X(in, trial, inputs), LOAD_Y(in, trial, inputs), mask); \
    STORE(out, result, trial, results);                                               \
  }
#define PAIRS_FROM(in) PAIR(in, 2) PAIR(in, 3) PAIR(in, 4) PAIR(in, 8) PAIR(in, 16)

// Work-groups of one spare a CPU's compiler from vectorising all that across work-items.
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void shuffle_once(global const BITS* inputs, global const BITS* masks, global BITS* results,
                         ulong in_width, ulong out_width) {
  const size_t trial = get_global_id(0);
#ifdef ONLY_OUT
  PAIR(IN, ONLY_OUT)
#else
  PAIRS_FROM(2)
  PAIRS_FROM(3)
  PAIRS_FROM(4)
  PAIRS_FROM(8)
  PAIRS_FROM(16)
#endif
}
