// The loop along k. It goes in rounds of ROUND elements, and all the loads of a round start together.
// A kernel first defines ROUND, STAY_IN_STEP, the types Round and Sums, and
//   fetch      which loads a work-item's share of a round. With `whole` it need not test for the end of k
//   multiply   which adds that share's products to the sums

// `lead` is how far into each round this work-item's share starts.
INLINE void sum_along_k(Sums sums, Shape shape, global const Element* matrix, global const Element* x, uint lead) {
  Round round;
#if DEVICE_CPU
  uint p = 0;
  for (; p + ROUND <= shape.k; p += ROUND) {
    fetch(&round, shape, matrix, x, p, true);
    multiply(sums, &round);
  }
  fetch(&round, shape, matrix, x, p, false);
#else
  // A round is fetched one pass before it is multiplied. Within one pass, a compiler would move each load close
  // to its use, to save registers, and few would be in flight.
  const bool whole = shape.k % ROUND == 0;
  fetch(&round, shape, matrix, x, PART * ROUND + lead, whole || shape.k >= PARTS * ROUND);
#pragma unroll 1
  for (uint p = (PART + PARTS) * ROUND; p < shape.k; p += PARTS * ROUND) {
    multiply(sums, &round);
    fetch(&round, shape, matrix, x, p + lead, whole);
    if (STAY_IN_STEP) barrier(CLK_LOCAL_MEM_FENCE);
  }
#endif
  multiply(sums, &round);
}
