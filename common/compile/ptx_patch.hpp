// NVIDIA's OpenCL compiler always targets sm_90 on Hopper, so it refuses the instructions of sm_90a, such as
// wgmma. The driver does accept them in a binary, which is PTX text. A kernel therefore hides each one in a
// comment, asm("//sm_90a wgmma…"), and its fixture builds it with -DPATCH_PTX. The compiled text is then
// changed and built again.
#pragma once

#include <string>

#include "clbench/device.hpp"

namespace clbench {

/// Uncovers the hidden instructions, and names a target and a version of PTX that have them. Throws
/// PatchRefused where the text is not PTX for sm_90, or hides nothing.
std::string patch_ptx(const std::string& ptx);

/// The program to launch kernels from: `built` itself, unless its options ask for the patch. Throws
/// PatchRefused where that cannot apply, since the kernels would otherwise run without their instructions.
cl::Program runnable(const cl::Program& built, const Device& device, const std::string& options);

}  // namespace clbench
