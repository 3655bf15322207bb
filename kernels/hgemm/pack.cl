// The copies that feed the matrix units need rows that start on 16-byte boundaries. An operand whose rows do not
// is first copied to a buffer where they do. A work-item writes eight halves, and a row there is `vectors` of those.
kernel void pack(global const ushort* restrict from, ulong offset, long ld, int rows, int columns,
                 global ushort* restrict to, int vectors) {
  const size_t number = get_global_id(0);
  const int row = number / vectors;
  const int column = 8 * (int)(number - (size_t)row * vectors);
  if (row >= rows) return;
  from += offset + row * ld + column;
  uint pairs[4] = {0};
#pragma unroll
  for (int i = 0; i < 8; ++i) pairs[i / 2] |= (column + i < columns ? (uint)from[i] : 0) << (i % 2 * 16);
  ((global uint4*)to)[number] = (uint4)(pairs[0], pairs[1], pairs[2], pairs[3]);
}
