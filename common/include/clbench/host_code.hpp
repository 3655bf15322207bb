#pragma once

#include <string>

namespace clbench {

/// A hash of the loaded library that holds this function, to vouch for calls into it. A version number from
/// a header would miss a library that was replaced after the build.
std::string library_hash(const void* function);

}  // namespace clbench
