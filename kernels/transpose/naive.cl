// One element for each work-item. Neighbouring work-items read neighbouring elements, but write a whole
// row apart, so every store touches a cache line of its own.
kernel void transpose(global const REAL* restrict in, global REAL* restrict out, ulong rows, ulong cols,
                      ulong in_offset, ulong out_offset) {
  const size_t col = get_global_id(0);
  const size_t row = get_global_id(1);
  if (row < rows && col < cols) out[out_offset + col * rows + row] = in[in_offset + row * cols + col];
}
