// The values that flags take. Each parser throws a UsageError that names the flag.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "clbench/family.hpp"
#include "compile/build_settings.hpp"

namespace clbench {

/// A whole number from 1 to `most`.
size_t parse_count(const std::string& flag, const std::string& text, size_t most);

/// "0.5" or "0.5s"; not negative.
double parse_seconds(const std::string& flag, const std::string& text);

/// "268435456", or with a suffix: K, M and G (or KiB…) for powers of 1024, and KB, MB and GB for 1000.
size_t parse_bytes(const std::string& flag, const std::string& text);

/// One of `choices`, which have | between them.
std::string parse_choice(const std::string& flag, const std::string& text, const std::string& choices);

/// "512,100x200,64x64x8".
std::vector<Shape> parse_shapes(const std::string& flag, const std::string& text);

/// Adds "transpose/tiled.cl:TILE_X=64" to `params`.
void parse_param(const std::string& flag, const std::string& text, Params& params);

}  // namespace clbench
