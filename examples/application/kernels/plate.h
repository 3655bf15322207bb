// Shared by the host and the kernel.
#define SIDE 1024
#define STEPS 100
