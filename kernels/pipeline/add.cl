// The least work that a pipeline can do between an upload and a download, so that the transfers set the pace.

// The kernel does not use the next two. The host reads them, to lay out the `chunked` variant.
#ifndef TILE_CHUNKS
#define TILE_CHUNKS 6
#endif
#ifndef TILE_CHUNK_PERCENT
#define TILE_CHUNK_PERCENT 55  // a chunk's length, against the one before it
#endif

kernel void add(global const float* restrict x, global const float* restrict y, global float* restrict sum,
                ulong count) {
  const size_t i = get_global_id(0);
  if (i < count) sum[i] = x[i] + y[i];
}
