#include "cases/entry.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "clbench/errors.hpp"
#include "clbench/files.hpp"

namespace clbench::cases {
namespace {

void require_kind(const Entry& entry, Entry::Kind kind, const std::string& wanted) {
  if (entry.kind != kind) entry.refuse(entry ? "this must be " + wanted : "this key is missing");
}

}  // namespace

Entry Entry::operator[](const std::string& name) const {
  if (*this) require_kind(*this, Kind::table, "a table, in braces");
  const auto found = std::ranges::find(items, name, &Entry::key);
  return found == items.end() ? Entry{place, name} : *found;
}

void Entry::allow(const std::vector<std::string>& names) const {
  if (*this) require_kind(*this, Kind::table, "a table, in braces");
  for (const Entry& item : items) {
    if (std::ranges::count(names, item.key) == 0)
      item.refuse(fmt::format("there is no such key here, only {}", fmt::join(names, ", ")));
  }
}

std::string Entry::text() const {
  require_kind(*this, Kind::text, "text, in quotes");
  return characters;
}

bool Entry::flag() const {
  if (*this) require_kind(*this, Kind::flag, "true or false");
  return number.value != 0;
}

std::vector<Entry> Entry::list() const { return kind == Kind::list || !*this ? items : std::vector{*this}; }

Number Entry::formula(const Variables& variables) const {
  if (kind == Kind::number) return number;
  require_kind(*this, Kind::text, "a number or a formula");
  try {
    return evaluate(characters, variables);
  } catch (const std::invalid_argument& error) {
    refuse(error.what());
  }
}

size_t Entry::count(const Variables& variables, size_t least) const {
  const long double value = formula(variables).value;
  if (value != std::floor(value) || value < least || value > 0x1p62L) {
    refuse(fmt::format("this must be a whole number from {} to 2^62, and is {}", least,
                       static_cast<double>(value)));
  }
  return static_cast<size_t>(value);
}

std::string Entry::fault(const std::string& reason) const {
  return fmt::format("{}: {}: {}", place, key, reason);
}

void Entry::refuse(const std::string& reason) const { throw UsageError(fault(reason)); }

}  // namespace clbench::cases
