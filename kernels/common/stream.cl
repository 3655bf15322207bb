// A store that bypasses a CPU's caches, where the compiler has one. The address must be aligned to the type.
#if DEVICE_CPU && defined(__clang__) && defined(__x86_64__)
#define STREAM_STORE(value, address) __builtin_nontemporal_store(value, address)
#else
#define STREAM_STORE(value, address) (*(address) = (value))
#endif
