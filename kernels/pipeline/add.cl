// The least work that a pipeline can do between an upload and a download, so that the transfers set the pace.

// The kernel does not use the next two. The host reads them, to lay out the `chunked` variant.
#ifndef HOST_CHUNKS  // tunable: 2 4 6 8 16
#define HOST_CHUNKS 6  // short arrays get fewer, since chunks start at multiples of 64 floats
#endif
#ifndef HOST_CHUNK_PERCENT  // tunable: 40 55 70 100
#define HOST_CHUNK_PERCENT 55  // a chunk's length, against the one before it
#endif

#if HOST_CHUNKS < 1 || HOST_CHUNKS > 1024
#error "HOST_CHUNKS must be from 1 to 1024: each chunk costs five buffers and seven commands"
#elif HOST_CHUNK_PERCENT < 1 || HOST_CHUNK_PERCENT > 10000
#error "HOST_CHUNK_PERCENT must be from 1 to 10000"
#endif

kernel void add(global const float* restrict x, global const float* restrict y, global float* restrict sum,
                ulong count) {
  const size_t i = get_global_id(0);
  if (i < count) sum[i] = x[i] + y[i];
}
