#pragma once

#include <string>

namespace clbench {

/// PoCL offers no device unless it can write its cache, which a container's user often cannot. This points it
/// at a folder of the user's own among the temporary files. Call it before any OpenCL.
/// Returns what to tell the user if PoCL turns out to be installed.
std::string provide_pocl_cache();

}  // namespace clbench
