#pragma once

#include <cstddef>
#include <string>

#include "output/json.hpp"

namespace clbench {

/// Lays results out for a terminal of 120 columns.
class Table {
 public:
  /// With no `time_unit`, each time gets the unit that suits it.
  Table(size_t longest_name, std::string time_unit, bool color);

  [[nodiscard]] std::string header(const Json& context) const;
  [[nodiscard]] std::string row(const Json& row) const;

 private:
  [[nodiscard]] std::string figures(const Json& row) const;
  [[nodiscard]] std::string paint(const char* code, const std::string& text) const;

  size_t name_width_;
  std::string time_unit_;
  bool color_;
};

/// Breaks text into indented lines that fit the table, and blanks control characters.
std::string wrap(const std::string& text, size_t indent);

}  // namespace clbench
