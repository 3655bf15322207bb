// Passes over a large array at the speed of the device's memory, so that checking it again costs little.
// Work-item w takes `length` vectors, `stride` apart, from index w · `spacing` on.
#define FOR_OWN_VECTORS(i) \
  for (ulong n = 0, i = get_global_id(0) * spacing; n < length && i < count; ++n, i += stride)

// Adds up a scrambled form of every word and its position. The host's Digest does the same arithmetic.
kernel void digest(global const ulong4* data, ulong count, ulong spacing, ulong stride, ulong length,
                   global uint* sums) {
  uint8 halves = 0;
  ulong4 salt = (4 * get_global_id(0) * spacing + (ulong4)(1, 2, 3, 4)) * 0x9E3779B97F4A7C15UL;
  FOR_OWN_VECTORS(i) {
    ulong4 x = data[i] + salt;
    x = (x ^ (x >> 32)) * 0xD6E8FEB86659FD93UL;
    halves += as_uint8(x ^ (x >> 32));
    salt += 4 * stride * 0x9E3779B97F4A7C15UL;
  }
  atomic_add(sums, halves.s0 + halves.s2 + halves.s4 + halves.s6);
  atomic_add(sums + 1, halves.s1 + halves.s3 + halves.s5 + halves.s7);
}

// Puts `rubbish` in every byte that no longer holds the poison.
kernel void spoil(global uchar16* data, ulong count, ulong spacing, ulong stride, ulong length, ulong poison,
                  uchar rubbish) {
  FOR_OWN_VECTORS(i) data[i] = select((uchar16)rubbish, data[i], data[i] == as_uchar16((ulong2)poison));
}
