#ifdef SWAP_NEIGHBOURS
#define INDEX (get_global_id(0) ^ 1)
#else
#define INDEX get_global_id(0)
#endif
