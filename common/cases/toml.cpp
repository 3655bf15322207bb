// The only file that sees the TOML library, whose header takes long to compile.
#define TOML_HEADER_ONLY 1
#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES 64
#include <fmt/format.h>
#include <toml++/toml.h>

#include "cases/entry.hpp"
#include "clbench/errors.hpp"
#include "clbench/files.hpp"

namespace clbench::cases {
namespace {

Entry entry_of(const toml::node& node, const std::string& file, const std::string& key) {
  using enum Entry::Kind;
  Entry entry{fmt::format("{}:{}", file, node.source().begin.line), key, number};
  if (const auto* whole = node.as_integer()) {
    entry.number = {static_cast<long double>(whole->get()), true};
  } else if (const auto* real = node.as_floating_point()) {
    entry.number = {real->get(), false};
  } else if (const auto* truth = node.as_boolean()) {
    entry.kind = flag;
    entry.number.value = truth->get() ? 1 : 0;
  } else if (const auto* words = node.as_string()) {
    entry.kind = text;
    entry.characters = words->get();
  } else if (const auto* array = node.as_array()) {
    entry.kind = list;
    for (const toml::node& item : *array) entry.items.push_back(entry_of(item, file, key));
  } else if (const auto* keyed = node.as_table()) {
    entry.kind = table;
    for (const auto& [name, item] : *keyed) entry.items.push_back(entry_of(item, file, std::string(name)));
  } else {
    entry.refuse("a date or a time has no meaning here");
  }
  return entry;
}

// The library limits the nesting of brackets, and not that of dotted keys.
bool has_endless_key(const std::string& text) {
  size_t parts = 0;
  for (size_t at = 0; at < text.size() && parts <= TOML_MAX_NESTED_VALUES; ++at) {
    if (text[at] == '\n' || text[at] == ',') parts = 0;
    if (text[at] == '.' && text[at + 1] != '.') ++parts;
  }
  return parts > TOML_MAX_NESTED_VALUES;
}

}  // namespace

Entry Entry::read(const std::filesystem::path& path) {
  const std::string text = read_text(path, size_t{1} << 20U);
  if (has_endless_key(text)) throw UsageError(path.string() + " is nested past the limit of 64 levels");
  try {
    return entry_of(toml::parse(text), path, "the file");
  } catch (const toml::parse_error& error) {
    throw UsageError(fmt::format("{}:{}: this is not TOML: {}", path.string(), error.source().begin.line,
                                 error.description()));
  }
}

}  // namespace clbench::cases
