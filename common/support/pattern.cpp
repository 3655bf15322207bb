#include "support/pattern.hpp"

#include <regex>

namespace clbench {

struct Pattern::Compiled {
  std::regex regex;
};

Pattern::Pattern(const char* expression) : compiled_(new Compiled{std::regex(expression)}) {}

std::optional<Groups> Pattern::first_in(const std::string& text) const {
  std::smatch match;
  if (!std::regex_search(text, match, compiled_->regex)) return std::nullopt;
  return Groups(match.begin(), match.end());
}

std::vector<Groups> Pattern::all_in(const std::string& text) const {
  std::vector<Groups> all;
  for (std::sregex_iterator match(text.begin(), text.end(), compiled_->regex), end; match != end; ++match) {
    all.emplace_back(match->begin(), match->end());
  }
  return all;
}

std::string Pattern::replace(const std::string& text, const char* replacement) const {
  return std::regex_replace(text, compiled_->regex, replacement);
}

}  // namespace clbench
