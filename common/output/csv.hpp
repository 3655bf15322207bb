#pragma once

#include <string>

#include "output/json.hpp"

namespace clbench {

/// Google Benchmark's CSV layout. Its own writer aborts when rows differ in their counters.
std::string to_csv(const Json& rows);

}  // namespace clbench
