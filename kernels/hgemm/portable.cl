// Hgemm in portable OpenCL C: Sgemm's fastest kernel, with halves in global memory. They become floats as they are
// loaded, so the device needs no fp16 arithmetic, and the rate is at most that of its fp32 units.
#define HALF_STORAGE 1
#include "sgemm/register.cl"
