// Reading and writing whole files. Every failure is a UsageError that names the file and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clbench {

/// The largest array or compiled program that is read from a file.
constexpr size_t kMostFileBytes = size_t{256} << 20U;
/// The same for a kernel's source and for JSON.
constexpr size_t kMostTextBytes = size_t{16} << 20U;

/// Refuses a file of more than `most` bytes.
std::string read_file(const std::filesystem::path& path, size_t most = kMostFileBytes);

/// The same, as UTF-8 with \n for line ends, however an editor saved it.
std::string read_text(const std::filesystem::path& path, size_t most = kMostFileBytes);

/// The text of a JSON file, for a parser. Refuses nesting past 64 levels, which would overflow the stack.
std::string read_json_text(const std::filesystem::path& path);

/// Fails now if `write_file` could not create the file later. Leaves it as it is.
void require_writable(const std::filesystem::path& path);

/// Whether the path is a pipe, a terminal or the like, which can be written only once.
bool is_stream(const std::filesystem::path& path);

/// Replaces the file in one step: a reader, a crash or a full disk sees the old contents or the new.
void write_file(const std::filesystem::path& path, std::string_view contents);

void write_stdout(std::string_view text);

}  // namespace clbench
