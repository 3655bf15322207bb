// What can be learnt of a compiled program, and how it is kept on disk.
#pragma once

#include <string>

#include "clbench/kernel.hpp"
#include "compile/unit.hpp"

namespace clbench {

/// The options that make the compiler tell of a kernel's parameters, and on NVIDIA of its registers.
std::string reporting_options(const Device& device);

/// In the driver's own format, which for NVIDIA is PTX text.
std::string binary_of(const cl::Program& program);

/// A hash that follows what the device will run, and not the source's comments or layout. Empty where
/// that rests on the source, and the unit is not whole.
std::string code_hash(const cl::Program& program, const Device& device, const Unit& unit);

/// The most telling instruction of the program that OpenCL C cannot express, such as "mma.sync". Empty for
/// portable code. Only NVIDIA's binaries can be read.
std::string vendor_instruction(const cl::Program& program, const Device& device);

/// Whether NVIDIA's driver really compiled this, and did not answer from its cache.
bool was_compiled(const cl::Program& program, const Device& device);

/// The part of the build log that tells of registers and spills. A driver that answers from its cache writes
/// none, so it is kept in the user's cache folder.
std::string usage_report(const cl::Program& program, const Device& device, const std::string& options);

/// Fills in the registers and spills of the kernel `name`, where the report has them.
void read_usage(const std::string& report, const std::string& name, Kernel::Code& code);

/// A program from a file of SPIR-V or from a driver's binary. Throws Unsupported where the device cannot take
/// it.
cl::Program load_compiled(const std::filesystem::path& path, const std::string& options,
                          const cl::Context& context, const Device& device);

/// Uncovers the instructions that a kernel hides from the compiler (see ptx_patch.cpp), and names a target
/// and a version of PTX that have them. Throws PatchRefused where the text is not PTX for sm_90, or hides
/// nothing.
std::string patch_ptx(const std::string& ptx);

/// The program to launch kernels from: `built` itself, unless its options ask for the patch. Throws
/// PatchRefused where that cannot apply, since the kernels would otherwise run without their instructions.
cl::Program runnable(const cl::Program& built, const Device& device, const std::string& options);

/// For --dump-binaries and --load-binaries. Every failure of these three is a UsageError.
void prepare_binaries(const BuildSettings& settings, const Device& device);
void save_binary(const std::string& folder, const Unit& unit, const cl::Program& program,
                 const Device& device);
cl::Program load_binary(const std::string& folder, const Unit& unit, const cl::Context& context,
                        const Device& device);

}  // namespace clbench
