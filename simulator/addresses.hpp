// Addresses that cost a GPU nothing to compute.
#pragma once

#include "code.hpp"

namespace simulator {

/// An access holds a constant offset. So of the addresses in one block that differ only by constants, the
/// first is computed, and the steps that serve only the others become free. LLVM finds that out for some
/// spellings of an index and not for others, which would make a harmless edit look slower.
void share_addresses(std::vector<Step>& steps);

}  // namespace simulator
