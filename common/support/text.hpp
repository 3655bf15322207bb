// Small pieces of text that several parts of the harness need. The profiling layer uses the inline ones.
#pragma once

#include <array>
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clbench {

/// What Google Benchmark adds to every name.
constexpr const char* kNameSuffix = "/manual_time";

/// One line on stderr, after the program's name.
void note(std::string_view message);

/// Where stderr is a terminal, says there what is running, until the next output erases it.
void show_progress(size_t done, size_t total, std::string_view activity);
void erase_progress();

/// FNV-1a, which is the same on every machine and in every release. It goes on from `hash`.
constexpr uint64_t hash_bytes(std::string_view bytes, uint64_t hash = 0xCBF29CE484222325) {
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return hash;
}

inline std::string hash_text(std::string_view bytes) {
  std::array<char, 17> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64, hash_bytes(bytes));
  return digits.data();
}

/// UTF-8 with \n for line ends, from the bytes of a file as any editor saves it. Throws std::system_error.
std::string decode(std::string bytes);

/// The columns that UTF-8 text takes on a terminal.
size_t columns_of(std::string_view text);
/// The longest start of the text that fits in `columns`. It never ends inside a character.
std::string_view fitting(std::string_view text, size_t columns);

/// Nothing unless the whole text is one number that fits the type. The locale has no say.
template <class Number>
std::optional<Number> number_from(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

inline std::string trim(std::string_view text) {
  constexpr std::string_view kBlank(" \t\r\n\0", 5);
  const size_t first = text.find_first_not_of(kBlank);
  if (first == std::string_view::npos) return "";
  return std::string(text.substr(first, text.find_last_not_of(kBlank) - first + 1));
}

/// The parts between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);
std::string lower(std::string text);
/// "a", or "a and 2 more".
std::string first_of(const std::string& first, size_t count);
std::string format_bytes(size_t count);
std::string format_time(double nanoseconds);
/// About four significant digits, with an exponent only below 0.001.
std::string format_number(double value);

}  // namespace clbench
