// Keeps a queue busy while the host enqueues a run, so that the host's pace stays out of the timing.
// Each step needs the one before, and their number is fixed: this always ends.
kernel void delay(uint steps, global uint* sink) {
  uint x = steps;
  for (uint i = 0; i < steps; ++i) x = (x ^ (x >> 7)) * 2654435761u + i;
  *sink = x;
}
