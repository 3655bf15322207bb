#pragma once

#include <cstddef>
#include <functional>

namespace clbench {

/// Splits [0, count) into ranges of at least `grain` and calls `work(first, last)` on each, on the host's
/// cores. Of the exceptions thrown, the one from the lowest range comes out.
void parallel_for(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work);

}  // namespace clbench
