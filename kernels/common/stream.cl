// Hints for a CPU's caches, where the compiler has them.
//   STREAM_STORE  bypasses the caches; the address must be aligned to the type
//   PREFETCH      starts to load a cache line; any address will do
//   PREFETCH_FAR  the same, but only as far as the second level
#if DEVICE_CPU && defined(__clang__) && defined(__x86_64__)
#define STREAM_STORE(value, address) __builtin_nontemporal_store(value, address)
#define PREFETCH(address) __builtin_prefetch((const void*)(size_t)(address))
#define PREFETCH_FAR(address) __builtin_prefetch((const void*)(size_t)(address), 0, 2)
#else
#define STREAM_STORE(value, address) (*(address) = (value))
#define PREFETCH(address)
#define PREFETCH_FAR(address)
#endif
