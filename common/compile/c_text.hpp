// C source as the preprocessor first sees it: lines, without comments.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clbench {

/// One line, with all that a backslash or a block comment joins to it.
struct SourceLine {
  std::string raw;        ///< as written, with its line end
  std::string plain;      ///< with no comments, and with each run of blanks as one space
  std::string directive;  ///< "include", "if" and so on; empty for other lines
  std::string operand;    ///< what follows that word
};

std::vector<SourceLine> lines_of(const std::string& source);

/// The plain form of each line, but for #line directives and empty lines.
std::string without_layout(const std::string& source);

/// The value of a whole number as C writes it, such as -3, 0x10 or 8u.
std::optional<long long> integer_literal(const std::string& word);

/// The identifiers and numbers of some text, in order.
std::vector<std::string> words_of(const std::string& text);

}  // namespace clbench
