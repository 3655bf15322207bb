// What can be learnt of a compiled program.
#pragma once

#include <map>
#include <string>

#include "clbench/kernel.hpp"
#include "compile/c_text.hpp"

namespace clbench {

/// The option that makes this device's compiler report its use of registers, if it has one.
std::string usage_option(const Device& device);

/// A hash that follows what the device will run, and not the source's comments or layout. Empty where
/// that rests on the source, and `source` is not `whole`.
std::string code_hash(const cl::Program& program, const Device& device, const std::string& source, bool whole,
                      const std::string& options);

/// Whether a driver with such an option really compiled this, and did not answer from its cache.
bool was_compiled(const cl::Program& program, const Device& device);

/// The part of the build log that tells of registers and spills. A driver that answers from its cache writes
/// none, so it is kept in the user's cache folder.
std::string usage_report(const cl::Program& program, const Device& device, const std::string& options);

/// Fills in the registers and spills of the kernel `name`, where the report has them.
void read_usage(const std::string& report, const std::string& name, Kernel::Code& code);

}  // namespace clbench
