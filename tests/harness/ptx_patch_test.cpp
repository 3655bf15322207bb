#include "compile/compiled.hpp"
#include "on_device.hpp"

namespace clbench {
namespace {

std::string ptx_with(const std::string& version, const std::string& target, const std::string& body) {
  return "// a comment\n.version " + version + "\n.target " + target + ", texmode_independent\n" + body;
}

TEST(PtxPatch, UncoversEveryInstructionAndChangesTheTarget) {
  EXPECT_EQ(patch_ptx(ptx_with("9.0", "sm_90", "\t//sm_90a wgmma.a;\n// kept\n\t//sm_90a wgmma.b;\n")),
            ptx_with("9.0", "sm_90a", "\twgmma.a;\n// kept\n\twgmma.b;\n"));
}

TEST(PtxPatch, MovesADirectiveToTheHeadOfItsOwnKernel) {
  EXPECT_EQ(patch_ptx(ptx_with("9.0", "sm_90", "a()\n{\n}\nb()\n{\n\tx;\n//sm_90a .d 2\n//sm_90a y;\n}")),
            ptx_with("9.0", "sm_90a", "a()\n{\n}\nb()\n.d 2\n{\n\tx;\n\ny;\n}"));
}

TEST(PtxPatch, RaisesOnlyAVersionThatIsTooLow) {
  EXPECT_EQ(patch_ptx(ptx_with("7.8", "sm_90", "//sm_90a x;")), ptx_with("8.5", "sm_90a", "x;"));
  EXPECT_EQ(patch_ptx(ptx_with("8.10", "sm_90", "//sm_90a x;")), ptx_with("8.10", "sm_90a", "x;"));
}

TEST(PtxPatch, RefusesAnotherTargetAndTextThatHidesNothing) {
  EXPECT_THAT([] { patch_ptx(ptx_with("9.0", "sm_100", "//sm_90a x;")); },
              fails_with<Unsupported>("not PTX for sm_90"));
  EXPECT_THAT([] { patch_ptx(ptx_with("9.0", "sm_90", "x;")); },
              fails_with<Unsupported>("no hidden instruction"));
}

TEST_F(OnDevice, AKernelThatAsksForThePatchNeverRunsWithoutIt) {
  const auto build = [&](const std::string& defines) {
    instantiate([&](clbench::Setup& setup) { setup.kernel("probe/copy.cl", "copy", defines); });
  };
  EXPECT_NO_THROW(build(""));
  EXPECT_THAT([&] { build("-DPATCH_PTX"); }, fails_with<Unsupported>("the PTX cannot be patched"));
}

}  // namespace
}  // namespace clbench
