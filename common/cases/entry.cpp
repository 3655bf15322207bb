#include "cases/entry.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "clbench/errors.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace clbench::cases {
namespace {

constexpr size_t kLongestFormula = 1000;

// The arithmetic of a case file.
class Evaluator {
 public:
  Evaluator(const Entry& formula, const Variables& variables) : formula_(formula), variables_(variables) {
    static const Pattern token(R"([\d.]+[eE][+-]?\d+|[\w.]+|[^\s\w]+?)");
    for (const Groups& found : token.all_in(formula.characters)) tokens_.push_back(found[0]);
    tokens_.emplace_back();
  }

  Number until(const std::string& closing) {
    Number sum = product();
    while (next() == "+" || next() == "-") {
      const int sign = take() == "+" ? 1 : -1;
      const Number term = product();
      sum = {sum.value + sign * term.value, sum.is_whole && term.is_whole};
    }
    if (next() != closing) refuse();
    take();
    return sum;
  }

 private:
  [[nodiscard]] const std::string& next() const { return tokens_.at(at_); }
  const std::string& take() { return tokens_.at(at_++); }

  [[noreturn]] void refuse() const {
    formula_.refuse(next().empty() ? "the formula ends too soon"
                                   : fmt::format("the formula has a stray '{}'", next()));
  }

  Number product() {
    Number result = factor();
    while (next() == "*" || next() == "/" || next() == "%") {
      const std::string sign = take();
      const Number other = factor();
      if (sign != "*" && other.value == 0) formula_.refuse("the formula divides by zero");
      result.is_whole &= other.is_whole;
      if (sign == "*") result.value *= other.value;
      if (sign == "%") result.value = std::fmod(result.value, other.value);
      if (sign == "/") result.value /= other.value;
      if (result.is_whole) result.value = std::trunc(result.value);
    }
    return result;
  }

  Number factor() {
    if (next().empty()) refuse();
    const std::string word = take();
    if (word == "(") return until(")");
    if (word == "-") {
      const Number positive = factor();
      return {-positive.value, positive.is_whole};
    }
    if (variables_.contains(word)) return {static_cast<long double>(variables_.at(word))};
    if (const auto whole = number_from<uint64_t>(word)) return {static_cast<long double>(*whole)};
    if (const auto real = number_from<double>(word)) return {*real, false};
    std::vector<std::string> names;
    for (const auto& [name, value] : variables_) names.push_back(name);
    formula_.refuse(fmt::format("'{}' is neither a number nor a name that is known here ({})", word,
                                fmt::join(names, ", ")));
  }

  const Entry& formula_;
  const Variables& variables_;
  std::vector<std::string> tokens_;  // an empty one ends them
  size_t at_ = 0;
};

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
  if (characters.size() > kLongestFormula)
    refuse(fmt::format("a formula may have {} characters at most", kLongestFormula));
  return Evaluator(*this, variables).until("");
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
