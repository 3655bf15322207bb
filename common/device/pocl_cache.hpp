#pragma once

namespace clbench {

/// PoCL offers no device unless it can write its cache, which a container's user often cannot. This points it
/// at a folder of the user's own among the temporary files, with a note. Call it before any OpenCL.
void provide_pocl_cache();

}  // namespace clbench
