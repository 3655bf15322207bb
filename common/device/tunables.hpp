// A kernel file declares a tunable with a comment on its default:
//
//     #ifndef TILE_X  // tunable: 16 32 64
#pragma once

#include "device/build_settings.hpp"
#include "device/sources.hpp"

namespace clbench {

/// Throws UsageError for a file that does not exist, or a name that it does not declare.
void require_declared(const Params& params, const Sources& sources);

/// Points out each macro that `options` define and no kernel file mentions.
void note_unused_defines(const std::string& options, const Sources& sources);

}  // namespace clbench
