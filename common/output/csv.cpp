#include "output/csv.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/ranges.h>

namespace clbench {
namespace {

std::string csv_quoted(const std::string& text) {
  // A spreadsheet would run a cell that starts like a formula.
  std::string cell = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char letter : text) {
    if (letter == '"') cell += '"';
    cell += letter == '\n' ? ' ' : letter;
  }
  return cell + '"';
}

std::string csv_cell(const Json& row, const std::string& key) {
  const bool measured = !row.contains("error_occurred") && !row.contains("skipped");
  if (!row.contains(key) || (!measured && (key.ends_with("_time") || key == "iterations"))) return "";
  if (key == "time_unit") return row[key];
  return row[key].is_string() ? csv_quoted(row[key]) : to_text(row[key], -1);
}

}  // namespace

std::string to_csv(const Json& rows) {
  std::vector<std::string> keys = {"name",           "iterations",       "real_time",        "cpu_time",
                                   "time_unit",      "bytes_per_second", "items_per_second", "label",
                                   "error_occurred", "error_message"};
  std::string text = fmt::format("{}", fmt::join(keys, ","));
  const std::set<std::string> bookkeeping = {
      "family_index", "per_family_instance_index", "run_name",       "run_type",      "repetitions",
      "threads",      "repetition_index",          "aggregate_name", "aggregate_unit"};
  for (const Json& row : rows) {
    for (const auto& [key, value] : row.items()) {
      if (bookkeeping.contains(key) || std::ranges::find(keys, key) != keys.end()) continue;
      keys.push_back(key);
      text += "," + csv_quoted(key);
    }
  }
  for (const Json& row : rows) {
    for (const std::string& key : keys) text += (key == keys.front() ? "\n" : ",") + csv_cell(row, key);
  }
  return text + "\n";
}

}  // namespace clbench
