// Hopper's barriers in local memory, by their addresses. One completes a phase when a set number of arrivals
// and all the bytes that they announced have come. Phases alternate between parity 0 and 1.

INLINE void init_barrier(uint address, int arrivals) {
  asm volatile(HOPPER "mbarrier.init.shared::cta.b64 [%0], %1;" :: "r"(address), "r"(arrivals) : "memory");
}

INLINE void arrive(uint address) {
  asm volatile(HOPPER "mbarrier.arrive.shared::cta.b64 _, [%0];" :: "r"(address) : "memory");
}

INLINE void arrive_and_expect(uint address, int bytes) {
  asm volatile(HOPPER "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" :: "r"(address), "r"(bytes) : "memory");
}

INLINE bool has_completed(uint address, uint parity) {
  uint done;
  asm volatile(HOPPER "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(done) : "r"(address), "r"(parity) : "memory");
  return done;
}

// The upper half of the count of cycles, which moves on about every two seconds.
INLINE uint slow_clock(void) {
  uint ticks;
  asm volatile("mov.u32 %0, %%clock_hi;" : "=r"(ticks));
  return ticks;
}

// Waits for the phase with this parity to complete. A wait of seconds fails the launch, so that a mistake in a
// kernel cannot hang the card.
INLINE void await_phase(uint address, uint parity) {
  if (has_completed(address, parity)) return;
  const uint start = slow_clock();
  while (!has_completed(address, parity))
    asm volatile("{ .reg .pred late; setp.ge.u32 late, %0, 2; @late trap; }" :: "r"(slow_clock() - start));
}
