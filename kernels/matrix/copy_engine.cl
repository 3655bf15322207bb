// Hopper's copy engine moves a whole box of an operand to local memory on one instruction. It swizzles the lines
// as wgmma wants them, and writes zeros for what lies outside the operand.
//
// It learns of the operand from a tensor map. CUDA makes those on the host and OpenCL has no such call, so each
// work-group makes its own: it fills in the fields in local memory, and publishes the result in global memory.

#define MAP_BYTES 128
#define SET_FIELD(field, value) HOPPER "tensormap.replace.tile." field " [%0], " value ";\n\t"
#define WORD ".shared::cta.b1024.b32"
#define LONG ".shared::cta.b1024.b64"

INLINE void sync_warp(void) { asm volatile("bar.warp.sync -1;" ::: "memory"); }

// The whole of one warp calls this. `draft` is an address in local memory. Both it and `map` are aligned to 128.
INLINE void make_map(global uchar* map, uint draft, Operand of) {
  asm volatile("st.shared.u32 [%0], 0;" :: "r"(draft + 4 * LANE) : "memory");
  sync_warp();
  if (LANE == 0) {
    asm volatile(SET_FIELD("global_address" LONG, "%1")
                 SET_FIELD("rank" WORD, "1")  // two dimensions
                 SET_FIELD("box_dim" WORD, "0, %5")
                 SET_FIELD("box_dim" WORD, "1, %6")
                 SET_FIELD("global_dim" WORD, "0, %3")
                 SET_FIELD("global_dim" WORD, "1, %4")
                 SET_FIELD("global_stride" LONG, "0, %2")
                 SET_FIELD("element_stride" WORD, "0, 1")
                 SET_FIELD("element_stride" WORD, "1, 1")
                 SET_FIELD("elemtype" WORD, "0")  // bytes
                 SET_FIELD("interleave_layout" WORD, "0")
                 SET_FIELD("swizzle_mode" WORD, "3")  // over 128 bytes
                 SET_FIELD("fill_mode" WORD, "0")
                 :: "r"(draft), "l"(of.data), "l"(of.pitch), "r"(of.bytes), "r"(of.lines), "r"(SLAB_BYTES),
                    "r"(BOX_LINES) : "memory");
  }
  sync_warp();
  asm volatile(HOPPER "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned "
               "[%0], [%1], 128;" :: "l"(map), "r"(draft) : "memory");
}

// Whoever copies by a map calls this first.
INLINE void acquire_map(global const uchar* map) {
  asm volatile(HOPPER "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" :: "l"(map) : "memory");
}

// Starts to copy the box at (byte, line) `corner`. Its bytes count toward the barrier `full`.
INLINE void copy_box(uint to, global const uchar* map, int2 corner, uint full) {
  asm volatile(HOPPER "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
               "[%0], [%1, {%2, %3}], [%4];"
               :: "r"(to), "l"(map), "r"(corner.x), "r"(corner.y), "r"(full) : "memory");
}
