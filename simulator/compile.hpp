// From source to the code that a GPU's compiler would make of it.
#pragma once

#include <memory>
#include <string>

#include "oclgrind.hpp"

namespace simulator {

/// Marks a call that was a barrier. Oclgrind sees a fence in its place, and the simulator does the waiting.
constexpr const char* kBarrierMark = "clbench.barrier";

/// Oclgrind alone optimises for size. This inlines, unrolls and joins neighbouring loads as for NVIDIA's
/// GPUs.
std::unique_ptr<oclgrind::Program> compile(const oclgrind::Context& context, const std::string& source,
                                           const std::string& options, const std::string& kernel);

/// The name of a built-in function, without its mangling.
std::string builtin_name(const llvm::Function& function);

}  // namespace simulator
