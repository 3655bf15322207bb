// A long chain of shuffles between one load and one store, so that the time is the shuffles' own.
//
// Each result changes the next mask, and the inputs change at every step, so a compiler can neither skip
// a shuffle nor prepare any part of one ahead of the loop. That costs one simple operation for each lane.
// Only the bits set in `loose` change in a mask, which is how the host keeps width 3 off its fourth lane.
//
// The host defines IN, the inputs' width. Each output width is a kernel, with registers of its own.
// Where they do not build together, the host defines ONLY_OUT too.

#include "shuffle/shuffle.cl"

#ifndef HOST_CHAIN_LANES  // tunable: 4096
#define HOST_CHAIN_LANES 4096  // the lanes of all of a chain's results: the host turns this into `steps`
#endif

// A step must wait for the one before. A GPU fills the wait with other work-items; a CPU needs several
// chains in each.
#ifndef CHAINS  // tunable: 1 2 4 8
#define CHAINS (DEVICE_CPU ? 4 : 1)
#endif

#if HOST_CHAIN_LANES < 1 || HOST_CHAIN_LANES > 16777216
#error "HOST_CHAIN_LANES must be from 1 to 16777216: the host replays the chains to check them"
#elif CHAINS < 1 || CHAINS > 64
#error "CHAINS must be from 1 to 64: each has registers and code of its own"
#endif

#define GROUP (DEVICE_CPU ? 1 : DEVICE_MAX_GROUP < 128 ? DEVICE_MAX_GROUP : 128)
#define TILE_X (GROUP * CHAINS)

#define EACH_CHAIN _Pragma("unroll") for (int c = 0; c < CHAINS; ++c)

// Chains take turns over a small table of `trials` starting points, which the host can afford to replay.
#define CHAIN_KERNEL(out)                                                                              \
  __attribute__((reqd_work_group_size(GROUP, 1, 1)))                                                   \
  kernel void JOIN(chain_, out)(global const BITS* inputs, global const BITS* masks,                   \
                                global const BITS* loose_bits, global BITS* results, uint trials,      \
                                uint chains, uint steps) {                                             \
    const uint first = get_global_id(0) * CHAINS;                                                      \
    VECTOR(IN) x[CHAINS], y[CHAINS];                                                                   \
    VECTOR(out) mask[CHAINS], loose[CHAINS];                                                           \
    EACH_CHAIN {                                                                                       \
      const uint trial = (first + c) % trials;                                                         \
      x[c] = LOAD_X(IN, trial, inputs);                                                                \
      y[c] = LOAD_Y(IN, trial, inputs);                                                                \
      mask[c] = LOAD(out, trial, masks);                                                               \
      loose[c] = LOAD(out, trial, loose_bits);                                                         \
    }                                                                                                  \
    for (uint step = 0; step < steps; ++step) {                                                        \
      EACH_CHAIN {                                                                                     \
        mask[c] ^= SHUFFLE(IN, out, x[c], y[c], mask[c]) & loose[c];                                   \
        x[c] += (BITS)1;                                                                               \
        y[c] += (BITS)1;                                                                               \
      }                                                                                                \
    }                                                                                                  \
    EACH_CHAIN {                                                                                       \
      if (first + c < chains) STORE(out, mask[c], first + c, results);                                 \
    }                                                                                                  \
  }

#ifdef ONLY_OUT
CHAIN_KERNEL(ONLY_OUT)
#else
CHAIN_KERNEL(2)
CHAIN_KERNEL(3)
CHAIN_KERNEL(4)
CHAIN_KERNEL(8)
CHAIN_KERNEL(16)
#endif
