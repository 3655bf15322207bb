#pragma once

#include <map>
#include <string>

#include "measure/ceilings.hpp"

namespace clbench {

using Context = std::map<std::string, std::string>;

/// The keys that clbench adds to a result file's context. `extra` holds those of the families' flags.
Context describe_run(const Session& session, const Ceilings& ceilings, const Context& extra);

}  // namespace clbench
