// Nothing but matrix instructions, on halves (with HALVES) or on bytes. The host builds it with -DPATCH_PTX for
// Hopper's wgmma, and without for mma.sync. Either way a warp holds 16×256 sums, and with every element of A and
// B at 1, a step adds to each the number of elements in 32 bytes.
#if PATCH_PTX
#define WGMMA_COLUMNS 256
#include "common/wgmma.cl"
typedef WgmmaSum Sum;
#else
#include "common/mma_sync.cl"
typedef MmaSum Sum;
#endif

#define ITEMS 256
#define OPERAND_BYTES (256 * 128)  // as B it is read whole, and as A its first 64 lines

// `ones` is a word full of elements that are 1. `steps` is a multiple of 4.
__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void multiply_add(global const Sum* in, global Sum* out, uint ones, uint steps) {
  Sum d[32][4];
  UNROLLED for (int i = 0; i < 128; ++i) d[i / 4][i % 4] = in[get_global_id(0)] + i;

#if PATCH_PTX
  local uint memory[(OPERAND_BYTES + 1024) / 4];
  for (int i = get_local_id(0); i < sizeof memory / 4; i += ITEMS) memory[i] = ones;
  asm volatile(HOPPER "fence.proxy.async;" :: "r"((uint)(size_t)memory) : "memory");
  barrier(CLK_LOCAL_MEM_FENCE);
  const ulong operand = describe_operand(((uint)(size_t)memory + 1023) & ~1023u);
  pin_sums(d);
  for (uint step = 0; step < steps; step += 4) {
    OPEN_PRODUCTS();
    UNROLLED for (int i = 0; i < 4; ++i) wgmma(d, operand + 2 * i, operand + 2 * i);
    CLOSE_PRODUCTS();
    AWAIT_PRODUCTS(1);
  }
  AWAIT_PRODUCTS(0);
  pin_sums(d);
#else
  for (uint step = 0; step < steps; ++step) {
    UNROLLED for (int j = 0; j < 32; ++j) mma_sync(d[j], (uint4)ones, (uint2)ones);
  }
#endif

  Sum sum = 0;
  UNROLLED for (int i = 0; i < 128; ++i) sum += d[i / 4][i % 4];
  out[get_global_id(0)] = sum;
}
