// Regular expressions. <regex> adds seconds to the compiling of each unit that uses it, so only one does.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clbench {

/// The whole of a match, and then its groups.
using Groups = std::vector<std::string>;

class Pattern {
 public:
  explicit Pattern(const char* expression);

  [[nodiscard]] std::optional<Groups> first_in(const std::string& text) const;
  [[nodiscard]] std::vector<Groups> all_in(const std::string& text) const;
  [[nodiscard]] std::string replace(const std::string& text, const char* replacement) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace clbench
