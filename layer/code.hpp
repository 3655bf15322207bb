// Hashes of the code in a program.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clbench::layer {

constexpr uint64_t kEmptyHash = 0xcbf29ce484222325;

/// Goes on from `hash` with more bytes.
uint64_t hash_bytes(std::string_view bytes, uint64_t hash = kEmptyHash);

/// Of `source` and the files that it includes, wherever those lie: in the current folder, in one that
/// `options` names with -I, or beside the file that includes them. Conditions are not evaluated.
/// Zero, for unknown, where those files are past the limits of size or number.
uint64_t hash_source(const std::string& source, const std::string& options);

}  // namespace clbench::layer
