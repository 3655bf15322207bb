// Adds up the parts of a sum that was cut among PARTS work-groups, with no second launch and no waiting.
//
// The parts are the leaves of a binary tree, and two meet at each node. Whichever comes first leaves its value in
// the node's slot, and is done. The second takes that value, and carries the total up. The order of arrival does
// not change a sum of two, so every run gives the same bits.
//
//                1                 the slot of node n is number n - 1
//            2       3
//          4   5   6   7           the leaves, for 4 parts
//
// Every slot is EMPTY before a launch, and again after it. A kernel includes common.cl first.

#if ELEMENT_BYTES == 8
#if PARTS > 1
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
typedef ulong Slot;
#define exchange atom_xchg
#define set_bits atom_or
#define as_slot as_ulong
#define as_real as_double
#else
typedef uint Slot;
#define exchange atomic_xchg
#define set_bits atomic_or
#define as_slot as_uint
#define as_real as_float
#endif

#define EMPTY (~(Slot)0)  // a NaN. A sum with these bits is passed on as the NaN next to it

// Brings a slot into the cache, and leaves it as it is. Each part but the first has one to fetch.
INLINE void prefetch_slot(uint part, global Slot* slots, uint apart) {
#if PARTS > 1
  if (part > 0) set_bits(slots + (part - 1) * apart, (Slot)0);
#endif
}

// Returns whether `sum` is now the total, which is so for one of the parts. The sum's slots are `apart`.
INLINE bool meet(Real* sum, uint part, global Slot* slots, uint apart) {
#if PARTS > 1
#pragma unroll 1
  for (uint node = (PARTS + part) / 2; node > 0; node /= 2) {
    global Slot* slot = slots + (node - 1) * apart;
    const Slot other = exchange(slot, min(as_slot(*sum), EMPTY - 1));
    if (other == EMPTY) return false;
    set_bits(slot, EMPTY);
    *sum += as_real(other);
  }
#endif
  return true;
}
