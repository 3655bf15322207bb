#pragma once

#include <cstddef>
#include <string>

#include "measure/row.hpp"
#include "output/context.hpp"

namespace clbench {

/// Lays results out for a terminal of 120 columns.
class Table {
 public:
  struct Style {
    size_t longest_name = 0;
    bool fixed_unit = false;  ///< else a time in ns gets the unit that suits it
    bool tabular = false;     ///< a benchmark's own counters get columns, beyond the 120
    bool color = false;
  };

  explicit Table(const Style& style);

  [[nodiscard]] std::string header(const Context& context) const;
  [[nodiscard]] std::string row(const Row& row);

 private:
  [[nodiscard]] std::string figures(const Row& row) const;
  [[nodiscard]] std::string time(const Row& row, double nanoseconds) const;
  [[nodiscard]] std::string remark(const Row& row) const;
  [[nodiscard]] std::string counter_titles(const Row& row);
  [[nodiscard]] std::string paint(const char* code, const std::string& text) const;

  Style style_;
  size_t name_width_;
  std::string counter_titles_;
};

/// Breaks text into indented lines that fit the table, and blanks control characters.
std::string wrap(const std::string& text, size_t indent);

}  // namespace clbench
