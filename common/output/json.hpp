#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace clbench {

/// Keeps its keys in the order in which they were added.
using Json = nlohmann::ordered_json;

/// Strictly valid, even where a label or a build log is not UTF-8.
inline std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace clbench
