// What a result file says of the process that wrote it.
#pragma once

#include <map>
#include <string>

#include "measure/ceilings.hpp"
#include "output/json.hpp"

namespace clbench {

struct Context {
  using Keys = std::map<std::string, std::string>;

  const Session* session = nullptr;  ///< null where only ordinary benchmarks run
  std::map<std::string, Ceiling> ceilings = {};
  std::string label = {};
  size_t repetitions = 1;
  bool interleaved = false;
  std::string host_id = {};
  Keys family_flags = {};
  Keys tuned = {};                ///< the values of --params, by row
  Keys user = {};                 ///< from --benchmark_context
  Json machine = Json::object();  ///< Google Benchmark's own keys
};

/// A key of the user's that clbench needs for itself is kept as `user.KEY`, with a note.
Json to_json(const Context& context);

}  // namespace clbench
