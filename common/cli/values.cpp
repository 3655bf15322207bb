#include <algorithm>

#include "cli/options.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

[[noreturn]] void refuse_value(const std::string& flag, const std::string& text, const std::string& wanted) {
  throw UsageError(fmt::format("{}: '{}' is not {}", flag, text, wanted));
}

}  // namespace

size_t parse_count(const std::string& flag, const std::string& text, size_t most) {
  const size_t count = number_from<size_t>(trim(text)).value_or(0);
  if (count == 0 || count > most) refuse_value(flag, text, fmt::format("a whole number from 1 to {}", most));
  return count;
}

double parse_seconds(const std::string& flag, const std::string& text) {
  const auto seconds = number_from<double>(trim(Pattern("[sS] *$").replace(text, "")));
  if (seconds >= 0 && seconds <= 1e6) return *seconds;
  refuse_value(flag, text, "a number of seconds, such as 0.5 or 2s");
}

size_t parse_bytes(const std::string& flag, const std::string& text) {
  if (const auto parts = Pattern(R"(^(\d+) *(?:b|([kmg])(b|ib)?)?$)").first_in(lower(trim(text)))) {
    size_t bytes = number_from<size_t>(parts->at(1)).value_or(0);
    const size_t power = parts->at(2).empty() ? 0 : 1 + std::string_view("kmg").find(parts->at(2));
    for (size_t i = 0; i < power; ++i) bytes = elements(bytes, parts->at(3) == "b" ? 1000 : 1024);
    if (bytes != 0 && bytes < size_t{1} << 62U) return bytes;
  }
  refuse_value(flag, text, "a number of bytes, such as 1048576 or 256M");
}

std::string parse_choice(const std::string& flag, const std::string& text, const std::string& choices) {
  if (std::ranges::count(split(choices, '|'), text) == 0) refuse_value(flag, text, "one of " + choices);
  return text;
}

std::vector<Shape> parse_shapes(const std::string& flag, const std::string& text) {
  std::vector<Shape> shapes;
  for (const std::string& item : split(lower(text), ',')) {
    Shape& shape = shapes.emplace_back();
    for (const std::string& side : split(item, 'x'))
      shape.push_back(parse_count(flag, side, size_t{1} << 60U));
    if (shape.size() > 3) refuse_value(flag, item, "N, RxC or MxNxK");
  }
  return shapes;
}

void parse_param(const std::string& flag, const std::string& text, Params& params) {
  const auto parts = Pattern(R"(^(.+):(\w+)=(.*)$)").first_in(text);
  if (!parts) refuse_value(flag, text, "FILE:NAME=VALUE, such as transpose/tiled.cl:TILE_X=64");
  const auto value = number_from<int>(trim(parts->at(3)));
  if (!value) refuse_value(flag + " " + parts->at(2), parts->at(3), "a whole number");
  params[parts->at(1)][parts->at(2)] = *value;
}

}  // namespace clbench
