#include "cli/values.hpp"

#include <map>
#include <regex>

#include <CLI/CLI.hpp>

#include "support/text.hpp"

namespace clbench {
namespace {

// CLI11 does the checking. Its messages name neither the form that is wanted nor an example.
template <class T>
T checked(const std::string& flag, const std::string& text, const CLI::Validator& rule,
          const std::string& wanted) {
  std::string value = std::regex_replace(text, std::regex(R"(^0+(?=\d))"), "");  // or it would be octal
  T result{};
  // CLI11 takes a unit with no number, and its later versions drop a comma: 0,5 would be 5.
  const bool misread = std::is_arithmetic_v<T> && !std::regex_match(text, std::regex(R"([^,]*\d[^,]*)"));
  try {
    if (!misread && rule(value).empty() && CLI::detail::lexical_cast(value, result)) return result;
  } catch (const CLI::ValidationError&) {  // how a rule with units fails
  }
  throw UsageError(fmt::format("{}: '{}' is not {}", flag, text, wanted));
}

}  // namespace

size_t parse_count(const std::string& flag, const std::string& text, size_t most) {
  return checked<size_t>(flag, text, CLI::Range(size_t{1}, most),
                         fmt::format("a whole number from 1 to {}", most));
}

double parse_seconds(const std::string& flag, const std::string& text) {
  const CLI::AsNumberWithUnit unit(std::map<std::string, double>{{"s", 1}});
  return checked<double>(flag, text, unit & CLI::Range(0.0, 1e6), "a number of seconds, such as 0.5 or 2s");
}

size_t parse_bytes(const std::string& flag, const std::string& text) {
  const CLI::AsNumberWithUnit unit(std::map<std::string, size_t>{{"b", 1},
                                                                 {"k", 1U << 10U},
                                                                 {"kib", 1U << 10U},
                                                                 {"kb", 1000},
                                                                 {"m", 1U << 20U},
                                                                 {"mib", 1U << 20U},
                                                                 {"mb", 1000'000},
                                                                 {"g", 1U << 30U},
                                                                 {"gib", 1U << 30U},
                                                                 {"gb", 1000'000'000}});
  return checked<size_t>(flag, text, unit & CLI::Range(size_t{1}, size_t{1} << 62U),
                         "a number of bytes, such as 1048576 or 256M");
}

std::string parse_choice(const std::string& flag, const std::string& text, const std::string& choices) {
  return checked<std::string>(flag, text, CLI::IsMember(split(choices, '|')), "one of " + choices);
}

std::vector<Shape> parse_shapes(const std::string& flag, const std::string& text) {
  std::vector<Shape> shapes;
  for (const std::string& item : split(lower(text), ',')) {
    Shape& shape = shapes.emplace_back();
    for (const std::string& side : split(item, 'x'))
      shape.push_back(parse_count(flag, trim(side), size_t{1} << 60U));
    if (shape.size() > 3) throw UsageError(fmt::format("{}: '{}' is not N, RxC or MxNxK", flag, item));
  }
  return shapes;
}

void parse_param(const std::string& flag, const std::string& text, Params& params) {
  std::smatch parts;
  if (!std::regex_match(text, parts, std::regex(R"((.+):(\w+)=(.*))"))) {
    throw UsageError(
        fmt::format("{}: '{}' is not FILE:NAME=VALUE, such as transpose/tiled.cl:TILE_X=64", flag, text));
  }
  params[parts[1]][parts[2]] = checked<int>(flag + " " + parts.str(2), parts[3], {}, "a whole number");
}

}  // namespace clbench
