// C source as the preprocessor first sees it: lines, without comments. The profiling layer compiles this
// too, so it uses no library.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clbench {

/// One line, with all that a backslash or a block comment joins to it.
struct SourceLine {
  std::string raw;        ///< as written, with its line end
  std::string plain;      ///< with no comments, and with each stretch of blanks as one space
  std::string directive;  ///< "include", "if" and so on; empty for other lines
  std::string operand;    ///< what follows that word

  /// The file that an #include names. It is empty for other lines, and where a macro stands for the file.
  [[nodiscard]] std::string included() const;
};

std::vector<SourceLine> lines_of(const std::string& source);

/// The plain form of each line, but for #line directives and empty lines.
std::string without_layout(const std::string& source);

/// The value of a whole number as C writes it, such as -3, 0x10 or 8u.
std::optional<long long> integer_literal(const std::string& word);

/// The identifiers and numbers of some text, in order.
std::vector<std::string> words_of(const std::string& text);

/// Removes the -I options, and returns their folders.
std::vector<std::string> take_folders(std::string& options);

}  // namespace clbench
