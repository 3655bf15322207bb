#include "support/text.hpp"

#include <unistd.h>

#include <array>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <cstdio>

#include <fmt/format.h>

namespace clbench {

void note(std::string_view message) {
  const char* erase_progress = isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "";
  std::fputs(fmt::format("{}clbench: {}\n", erase_progress, message).c_str(), stderr);
}

std::string hash_text(std::string_view data) {
  uint64_t value = 0xCBF29CE484222325ULL;
  for (const char byte : data) value = (value ^ static_cast<unsigned char>(byte)) * 0x100000001B3ULL;
  return fmt::format("{:016x}", value);
}

std::string trim(std::string_view text) {
  constexpr std::string_view kBlank(" \t\r\n\0", 5);
  const size_t first = text.find_first_not_of(kBlank);
  if (first == std::string_view::npos) return "";
  return std::string(text.substr(first, text.find_last_not_of(kBlank) - first + 1));
}

std::string lower(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.4g} {}", bytes, kUnits.at(unit));
}

std::string format_time(double nanoseconds) {
  constexpr std::array kUnits = {"ns", "us", "ms", "s"};
  size_t unit = 0;
  for (; nanoseconds >= 1000 && unit + 1 < kUnits.size(); ++unit) nanoseconds /= 1000;
  return fmt::format("{} {}", format_number(nanoseconds), kUnits.at(unit));
}

std::string format_number(double value) {
  if (value != 0 && std::abs(value) < 0.001) return fmt::format("{:.1e}", value);
  int decimals = value != 0 && std::abs(value) < 0.1 ? 5 : 3;
  for (double rest = std::abs(value); rest >= 10 && decimals > 0; rest /= 10) --decimals;
  return fmt::format("{:.{}f}", value, decimals);
}

}  // namespace clbench
