// Hashes what the device is asked to do. Names are no part of that.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clbench/run.hpp"
#include "memory/guarded_storage.hpp"

namespace clbench {

using Arrays = std::vector<std::shared_ptr<GuardedStorage>>;

/// Of a run that noted its terms: code, geometry, arguments, queues and waits. Empty where one is opaque.
std::string hash_commands(const Run& run, const Arrays& arrays);

/// Of those commands, with the size, place and initial contents of every array. Empty where `commands` is.
std::string work_id(const std::string& commands, const Arrays& arrays);

}  // namespace clbench
