// The price of each instruction on Hopper.
#pragma once

#include "code.hpp"

namespace simulator {

/// A step with its cost, latency and access.
Step price(const llvm::Instruction& instruction, const Gpu& gpu, bool relaxed);

}  // namespace simulator
