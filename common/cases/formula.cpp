#include "cases/formula.hpp"

#include <cmath>
#include <stdexcept>

#include <fmt/ranges.h>

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace clbench::cases {
namespace {

constexpr size_t kLongestFormula = 1000;

class Evaluator {
 public:
  Evaluator(const std::string& formula, const Variables& variables) : variables_(variables) {
    static const Pattern token(R"([\d.]+[eE][+-]?\d+|[\w.]+|[^\s\w]+?)");
    for (const Groups& found : token.all_in(formula)) tokens_.push_back(found[0]);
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
    throw std::invalid_argument(next().empty() ? "the formula ends too soon"
                                               : fmt::format("the formula has a stray '{}'", next()));
  }

  Number product() {
    Number result = factor();
    while (next() == "*" || next() == "/" || next() == "%") {
      const std::string sign = take();
      const Number other = factor();
      if (sign != "*" && other.value == 0) throw std::invalid_argument("the formula divides by zero");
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
    throw std::invalid_argument(fmt::format("'{}' is neither a number nor a name that is known here ({})",
                                            word, fmt::join(names, ", ")));
  }

  const Variables& variables_;
  std::vector<std::string> tokens_;  // an empty one ends them
  size_t at_ = 0;
};

}  // namespace

Number evaluate(const std::string& formula, const Variables& variables) {
  if (formula.size() > kLongestFormula)
    throw std::invalid_argument(fmt::format("a formula may have {} characters at most", kLongestFormula));
  return Evaluator(formula, variables).until("");
}

}  // namespace clbench::cases
