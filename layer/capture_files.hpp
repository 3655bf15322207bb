// The files of a capture, which tools/clbench_track/subjects/capture/saved.py reads.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace clbench::layer {

/// The name of a file, which is removed when the last copy of this goes.
using SavedFile = std::shared_ptr<const std::string>;

/// Equal contents get the same file. It throws a Refusal where there is no room.
SavedFile save_bytes(std::string_view bytes);

/// One that no other call gives, in this process or another.
std::string unique_name();

/// Replaces the file in one step, or returns false.
bool write_record(const std::string& name, std::string_view text);

/// As a JSON string, with one character for each byte.
std::string json_text(std::string_view bytes);

}  // namespace clbench::layer
