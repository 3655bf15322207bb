#include "cases/launch.hpp"

#include <algorithm>

#include "compile/unit.hpp"
#include "support/pattern.hpp"

namespace clbench::cases {
namespace {

using ArgumentKind = detail::Argument::Kind;

std::string bytes_from_hex(const Entry& entry) {
  std::string digits = entry.text();
  std::erase(digits, ' ');
  if (digits.empty() || digits.size() % 2 != 0 || !std::ranges::all_of(digits, ::isxdigit))
    entry.refuse("this must be two hexadecimal digits for each byte");
  std::string bytes;
  for (size_t at = 0; at < digits.size(); at += 2)
    bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
  return bytes;
}

bool is_array(const Entry& entry) {
  return std::ranges::none_of(std::array{"value", "bytes", "local", "sampler", "null", "same_as"},
                              [&](const char* key) { return static_cast<bool>(entry[key]); });
}

LaunchArgument part_of(const Entry& entry, const std::deque<Array>& arrays, const Variables& variables) {
  entry.allow({"name", "same_as", "offset", "count"});
  const auto whole = std::ranges::find(arrays, entry["same_as"].text(), &Array::name);
  if (whole == arrays.end()) entry["same_as"].refuse("no array has this name");
  LaunchArgument part{
      .type = whole->type.as(ArgumentKind::buffer), .array = whole - arrays.begin(), .entry = entry};
  if (entry["offset"] || entry["count"])
    part.offset = elements(entry["offset"] ? entry["offset"].count(variables, 0) : 0, whole->type.size());
  if (entry["count"]) part.size = elements(entry["count"].count(variables), whole->type.size());
  return part;
}

LaunchArgument value_of(const Entry& entry, const Variables& variables) {
  if (entry["null"]) {
    entry.allow({"name", "null"});
    return {{ArgumentKind::buffer}, sizeof(cl_mem)};
  }
  if (entry["bytes"]) {
    entry.allow({"name", "bytes"});
    const std::string bytes = bytes_from_hex(entry["bytes"]);
    return {{ArgumentKind::value}, bytes.size(), bytes};
  }
  if (entry["sampler"]) {
    entry.allow({"name", "sampler", "filter", "normalized"});
    return {.type = {ArgumentKind::sampler, "sampler_t"},
            .sampler = {constant_in(entry["sampler"], 0), constant_in(entry["filter"], CL_FILTER_NEAREST),
                        entry["normalized"].flag() ? 1U : 0U}};
  }
  const ElementType type(entry["type"]);
  entry.allow({"name", "type", entry["local"] ? "local" : "value"});
  if (entry["local"])
    return {type.as(ArgumentKind::local), elements(entry["local"].count(variables), type.size())};
  const std::string bytes = type.bytes_of(entry["value"], variables);
  if (bytes.size() != type.size()) entry["value"].refuse("this must be a single element");
  return {type.as(ArgumentKind::value), bytes.size(), bytes};
}

Work work_of(const Entry& entry, const Variables& variables) {
  entry.allow({"bytes", "flops", "items", "item_name"});
  const auto amount = [&](const char* key) {
    const double value = entry[key] ? static_cast<double>(entry[key].formula(variables).value) : 0;
    if (!std::isfinite(value) || value < 0) entry[key].refuse("this must be 0 or more");
    return value;
  };
  return {.bytes = amount("bytes"), .flops = amount("flops"), .items = amount("items")};
}

}  // namespace

Entry CaseFile::reference_keys() const {
  Entry keys = root;
  Entry own = root["reference"];
  if (own.kind == Entry::Kind::text) {
    keys.items.insert(keys.items.begin(), own)->key = "kernel";
  } else {
    own.allow({"file", "kernel", "options", "global", "local", "offset"});
    keys.items.insert(keys.items.begin(), own.items.begin(), own.items.end());
  }
  return keys;
}

std::string CaseFile::kernel_file(const Entry& keys) const {
  return (std::filesystem::path(name).parent_path() / keys["file"].text()).lexically_normal();
}

std::string CaseFile::options(const Entry& keys) const {
  return with_folders_from(folder, keys["options"].text_or(""));
}

Variables defined_in(const std::string& options) {
  static const Pattern definition(R"((?:^|\s)-D\s*(\w+)=(\S+))");
  Variables defined;
  for (const Groups& found : definition.all_in(options)) {
    if (const auto value = integer_literal(found[2])) defined[found[1]] = *value;
  }
  return defined;
}

std::vector<size_t> sides_of(const Entry& range, const Variables& variables, size_t least) {
  std::vector<size_t> sides;
  for (const Entry& side : range.list()) sides.push_back(side.count(variables, least));
  if (sides.size() > 3) range.refuse("a range has three sides at most");
  return sides;
}

Launch::Launch(const CaseFile& file, const Entry& keys, const Variables& variables)
    : global(sides_of(keys["global"], variables, 1)),
      offset(sides_of(keys["offset"], variables, 0)),
      work(work_of(keys["work"], variables)) {
  if (global.empty()) keys["global"].refuse("this key is missing");
  for (const Entry& range : {keys["local"], keys["offset"]}) {
    if (range && range.list().size() != global.size()) range.refuse("this needs as many sides as `global`");
  }
  if (std::ranges::any_of(kLocalNames, [&](const char* side) { return variables.at(side) > 0; })) {
    for (size_t side = 0; side < global.size(); ++side) {
      local.push_back(std::max(variables.at(kLocalNames.at(side)), 1LL));
      global[side] = round_up(global[side], local[side]);
    }
  }

  const auto add_array = [&](const Entry& entry, const std::string& unnamed) {
    const std::string name = entry["name"].text_or(unnamed);
    if (std::ranges::count(arrays, name, &Array::name) != 0)
      entry["name"].refuse("two arrays have this name");
    return &arrays.emplace_back(entry, name, variables, file.folder, static_cast<bool>(keys["reference"]));
  };
  for (const Entry& entry : keys["memory"].list()) add_array(entry, entry["name"].text());
  const std::vector<Entry> entries = keys["arguments"].list();
  for (const Entry& entry : entries) {
    if (is_array(entry)) {
      const Array* array = add_array(entry, fmt::format("argument{}", arguments.size() + 1));
      arguments.push_back({.type = array->type.as(ArgumentKind::buffer), .array = arrays.size() - 1});
    } else {
      arguments.push_back(entry["same_as"] ? LaunchArgument() : value_of(entry, variables));
    }
  }
  for (size_t i = 0; i < entries.size(); ++i) {  // one may name a later array
    if (entries[i]["same_as"]) arguments[i] = part_of(entries[i], arrays, variables);
  }
}

}  // namespace clbench::cases
