// --cases: finds the case files, and adds them to what the program can run.
#pragma once

#include "compile/build_settings.hpp"

namespace clbench {

/// Gives the kernel files and tunables that they name. Throws UsageError at the first mistake in any.
CaseSources add_case_files(const std::string& path);

}  // namespace clbench
