// The forms of a row that programs read: JSON, CSV and the trace.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "measure/row.hpp"

namespace clbench {

/// Keeps its keys in the order in which they were added.
using Json = nlohmann::ordered_json;

/// Strictly valid, even where a label or a build log is not UTF-8.
inline std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Google Benchmark's keys for the row, and then ours.
Json to_json(const Row& row);

/// Only what is known without a run, for --describe.
Json to_description(const Row& row);

Json to_json(const std::vector<Device>& devices);

/// An object as an element of a file's list of rows, with a line for each key.
std::string to_element(const Json& object);

/// A whole file, given its elements with commas between them.
std::string to_file(const Json& context, const char* list_name, const std::string& elements);

/// Google Benchmark's CSV layout. Its own writer aborts when rows differ in their counters.
class Csv {
 public:
  void add(const Row& row);
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::string> further_keys_;
  std::vector<std::map<std::string, std::string>> rows_;
};

/// A Chrome trace of the rows' timelines, with a process for each row and a track for each queue.
std::string to_trace(const std::vector<Row>& rows, const std::string& device);

}  // namespace clbench
