// The arithmetic of a case file.
#pragma once

#include <map>
#include <string>

namespace clbench::cases {

struct Number {
  long double value = 0;  ///< wide enough for any long or ulong
  bool is_whole = true;   ///< an integer, which divides as in C
};

using Variables = std::map<std::string, long long>;

/// Takes numbers, variables, + - * / % and brackets. Throws std::invalid_argument.
Number evaluate(const std::string& formula, const Variables& variables);

}  // namespace clbench::cases
