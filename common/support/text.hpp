// Small pieces of text that several parts of the harness need.
#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace clbench {

/// What Google Benchmark adds to every name.
constexpr const char* kNameSuffix = "/manual_time";

/// The message of any exception, with the name of an OpenCL error.
std::string describe(const std::exception& error);

/// One line on stderr, after the program's name.
void note(std::string_view message);

/// FNV-1a: the same on every machine and in every release.
std::string hash_text(std::string_view data);

std::string trim(std::string_view text);
std::string lower(std::string text);
std::string format_bytes(double bytes);
std::string format_time(double nanoseconds);
/// About four significant digits, with an exponent only below 0.001.
std::string format_number(double value);

}  // namespace clbench
