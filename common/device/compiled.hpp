// What can be learnt of a compiled program.
#pragma once

#include <map>
#include <string>

#include "clbench/kernel.hpp"

namespace clbench {

/// The option that makes this device's compiler report its use of registers, if it has one.
std::string usage_option(const Device& device);

/// A hash that follows what the device will run, and not the source's comments or layout. Empty where the
/// source includes a file that cannot be told.
std::string code_hash(const cl::Program& program, const Device& device, const std::string& source,
                      const std::string& options);

/// The part of the build log that tells of registers and spills. A driver that answers from its cache writes
/// none, so it is kept in the user's cache folder.
std::string usage_report(const cl::Program& program, const Device& device, const std::string& options);

/// Fills in the registers and spills of the kernel `name`, where the report has them.
void read_usage(const std::string& report, const std::string& name, Kernel::Code& code);

/// C source with no comments, #line directives or empty lines, and with each run of blanks as one space.
std::string without_layout(const std::string& source);

}  // namespace clbench
