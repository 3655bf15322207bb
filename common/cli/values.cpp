#include "cli/values.hpp"

#include <charconv>
#include <map>
#include <string_view>

#include "support/text.hpp"

namespace clbench {
namespace {

// Returns what follows the number. from_chars ignores the locale.
template <class T>
std::string_view leading_number(std::string_view text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() ? text.substr(static_cast<size_t>(end - text.data())) : "?";
}

std::vector<std::string> split_on(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

}  // namespace

size_t parse_count(const std::string& flag, const std::string& text, size_t most) {
  size_t value = 0;
  if (!leading_number(text, value).empty() || value == 0 || value > most) {
    throw UsageError(fmt::format("{}: '{}' is not a whole number from 1 to {}", flag, text, most));
  }
  return value;
}

double parse_seconds(const std::string& flag, const std::string& text) {
  double value = 0;
  const auto unit = leading_number(text, value);
  if ((unit.empty() || unit == "s") && value >= 0 && value <= 1e6) return value;
  throw UsageError(fmt::format("{}: '{}' is not a number of seconds, such as 0.5 or 2s", flag, text));
}

size_t parse_bytes(const std::string& flag, const std::string& text) {
  static const std::map<std::string, size_t> units = {
      {"", 1},          {"b", 1},           {"k", 1U << 10U},    {"kib", 1U << 10U},
      {"kb", 1000},     {"m", 1U << 20U},   {"mib", 1U << 20U},  {"mb", 1000'000},
      {"g", 1U << 30U}, {"gib", 1U << 30U}, {"gb", 1000'000'000}};
  size_t value = 0;
  const auto unit = units.find(lower(std::string(leading_number(text, value))));
  if (unit == units.end() || value == 0) {
    throw UsageError(fmt::format("{}: '{}' is not a number of bytes, such as 1048576 or 256M", flag, text));
  }
  return elements(value, unit->second);
}

std::vector<Shape> parse_shapes(const std::string& flag, const std::string& text) {
  std::vector<Shape> shapes;
  for (const std::string& item : split_on(lower(text), ',')) {
    Shape& shape = shapes.emplace_back();
    for (const std::string& side : split_on(item, 'x')) {
      shape.push_back(parse_count(flag, trim(side), size_t{1} << 60U));
    }
    if (shape.size() > 3) throw UsageError(fmt::format("{}: '{}' is not N, RxC or MxNxK", flag, item));
  }
  return shapes;
}

}  // namespace clbench
