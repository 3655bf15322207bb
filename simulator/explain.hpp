// What bounds a launch, in words.
#pragma once

#include "model.hpp"

namespace simulator {

/// The greatest limit, and its cause: "local memory: tiled.cl:31 reads it with 32-way bank conflicts".
std::string explain(const Estimate& estimate, const Sample& sample, const Occupancy& occupancy,
                    const Code& code, const Gpu& gpu);

}  // namespace simulator
