#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "output/formats.hpp"

namespace clbench {
namespace {

const std::vector<std::string> kStandardKeys = {
    "name",           "iterations",       "real_time",        "cpu_time",
    "time_unit",      "bytes_per_second", "items_per_second", "label",
    "error_occurred", "error_message"};

std::string csv_quoted(const std::string& text) {
  // A spreadsheet would run a cell that starts like a formula.
  std::string cell = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char letter : text) {
    if (letter == '"') cell += '"';
    cell += letter == '\n' ? ' ' : letter;
  }
  return cell + '"';
}

std::string csv_cell(const Json& value) {
  if (value.is_string()) return csv_quoted(value);
  return value.is_structured() ? csv_quoted(to_text(value, -1)) : to_text(value, -1);
}

}  // namespace

void Csv::add(const Row& row) {
  static const std::set<std::string> bookkeeping = {
      "family_index", "per_family_instance_index", "run_name",       "run_type",      "repetitions",
      "threads",      "repetition_index",          "aggregate_name", "aggregate_unit"};
  auto& cells = rows_.emplace_back();
  const Json json = to_json(row);
  for (const auto& [key, value] : json.items()) {
    if (bookkeeping.contains(key)) continue;
    cells[key] = csv_cell(value);
    if (std::ranges::count(kStandardKeys, key) + std::ranges::count(further_keys_, key) == 0) {
      further_keys_.push_back(key);
    }
  }
  cells["time_unit"] = row.time_unit;
  if (!row.outcome.ok()) cells["iterations"] = cells["real_time"] = cells["cpu_time"] = "";
}

std::string Csv::text() const {
  std::string text = fmt::to_string(fmt::join(kStandardKeys, ","));
  std::vector<std::string> keys = kStandardKeys;
  for (const std::string& key : further_keys_) text += "," + csv_quoted(keys.emplace_back(key));
  for (const auto& cells : rows_) {
    for (const std::string& key : keys) {
      text += key == keys.front() ? '\n' : ',';
      if (const auto cell = cells.find(key); cell != cells.end()) text += cell->second;
    }
  }
  return text + "\n";
}

}  // namespace clbench
