// The main loop that the host chose. A kernel declares LOOP_MEMORY(name), and passes it to `run_tasks`.
#if LOOP_WGMMA
#include "matrix/wgmma_loop.cl"
#elif LOOP_MMA
#include "matrix/mma_loop.cl"
#else
#include "matrix/plain_loop.cl"
#endif
