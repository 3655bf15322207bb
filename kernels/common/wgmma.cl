// Hopper's matrix instruction for four warps together, a warpgroup. It reads A and B straight from local memory,
// and runs on while the warps do other things. With HALVES it multiplies halves and sums in floats; otherwise it
// multiplies signed bytes and sums in ints. WGMMA_COLUMNS is 64, 128, 192 or 256.
#include "common/inline.cl"

// The compiler refuses Hopper's own instructions, so they stand in comments. The host uncovers them in the
// compiled text when it builds with -DPATCH_PTX.
#define HOPPER "//sm_90a "
#if !PATCH_PTX
#error "this kernel must be built with -DPATCH_PTX, or its instructions stay hidden"
#endif

#if HALVES
#define WGMMA_SUM "+f"
#define WGMMA_TYPES "k16.f32.f16.f16"
typedef float WgmmaSum;
#else
#define WGMMA_SUM "+r"
#define WGMMA_TYPES "k32.s32.s8.s8"
typedef int WgmmaSum;
#endif

// The instruction names each of its registers.
#define NAMES_64 \
  "%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17" \
  ",%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,%32,%33"
#define NAMES_128 NAMES_64 \
  ",%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49" \
  ",%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63,%64,%65"
#define NAMES_192 NAMES_128 \
  ",%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,%80,%81" \
  ",%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95,%96,%97"
#define NAMES_256 NAMES_192 \
  ",%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111,%112,%113" \
  ",%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127,%128,%129"
#define SUMS_8(d, j) WGMMA_SUM(d[j][0]), WGMMA_SUM(d[j][1]), WGMMA_SUM(d[j][2]), WGMMA_SUM(d[j][3])
#define SUMS_32(d, j) SUMS_8(d, j), SUMS_8(d, j + 1), SUMS_8(d, j + 2), SUMS_8(d, j + 3)
#define SUMS_64(d, j) SUMS_32(d, j), SUMS_32(d, j + 4)
#define SUMS_128(d, j) SUMS_64(d, j), SUMS_64(d, j + 8)
#define SUMS_192(d, j) SUMS_128(d, j), SUMS_64(d, j + 16)
#define SUMS_256(d, j) SUMS_128(d, j), SUMS_128(d, j + 16)

#if WGMMA_COLUMNS == 256
#define WGMMA_TEXT "m64n256" WGMMA_TYPES " {" NAMES_256 "}"
#define WGMMA_SUMS SUMS_256
#elif WGMMA_COLUMNS == 192
#define WGMMA_TEXT "m64n192" WGMMA_TYPES " {" NAMES_192 "}"
#define WGMMA_SUMS SUMS_192
#elif WGMMA_COLUMNS == 128
#define WGMMA_TEXT "m64n128" WGMMA_TYPES " {" NAMES_128 "}"
#define WGMMA_SUMS SUMS_128
#else
#define WGMMA_TEXT "m64n64" WGMMA_TYPES " {" NAMES_64 "}"
#define WGMMA_SUMS SUMS_64
#endif

// Halves may lie with k across the lines, which A_ACROSS and B_ACROSS say. Bytes may not.
#if !HALVES
#define WGMMA_LAYOUT ""
#elif A_ACROSS && B_ACROSS
#define WGMMA_LAYOUT ", 1, 1, 1, 1"
#elif A_ACROSS
#define WGMMA_LAYOUT ", 1, 1, 1, 0"
#elif B_ACROSS
#define WGMMA_LAYOUT ", 1, 1, 0, 1"
#else
#define WGMMA_LAYOUT ", 1, 1, 0, 0"
#endif

// Describes an operand at an address in local memory: swizzled lines of 128 bytes, in boxes of 64 lines. The
// fields count in 16 bytes: the address, the distance between boxes, and that between groups of eight lines.
INLINE ulong describe_operand(uint address) {
  return (ulong)(address % 0x40000 / 16) | (8192UL / 16) << 16 | (1024UL / 16) << 32 | 1UL << 62;
}

// Starts to add to D the product of 64 rows of A and WGMMA_COLUMNS columns of B, each 32 bytes long. Each warp
// holds 16 rows of D, as 16×8 matrices d[j] that are laid out as in common/mma_sync.cl.
INLINE void wgmma(WgmmaSum d[WGMMA_COLUMNS / 8][4], ulong a, ulong b) {
  // Listing a and b as outputs gives them the first two numbers, whatever the number of sums.
  asm volatile(HOPPER "wgmma.mma_async.sync.aligned." WGMMA_TEXT ", %0, %1, 1" WGMMA_LAYOUT ";"
               : "+l"(a), "+l"(b), WGMMA_SUMS(d, 0));
}

// A batch of products stands between OPEN and CLOSE. AWAIT waits until at most `pending` batches are unfinished.
#define OPEN_PRODUCTS() asm volatile(HOPPER "wgmma.fence.sync.aligned;" ::: "memory")
#define CLOSE_PRODUCTS() asm volatile(HOPPER "wgmma.commit_group.sync.aligned;" ::: "memory")
#define AWAIT_PRODUCTS(pending) asm volatile(HOPPER "wgmma.wait_group.sync.aligned " #pending ";" ::: "memory")

// Keeps the compiler from moving a use of the sums past this point, and so into a batch.
INLINE void pin_sums(WgmmaSum d[WGMMA_COLUMNS / 8][4]) { asm volatile("" : WGMMA_SUMS(d, 0) :: "memory"); }
