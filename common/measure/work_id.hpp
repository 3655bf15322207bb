// Hashes what the device is asked to do. Names are no part of that.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clbench/run.hpp"
#include "memory/guarded_storage.hpp"

namespace clbench {

using Arrays = std::vector<std::shared_ptr<GuardedStorage>>;

/// What one run enqueued.
struct Enqueued {
  std::string hash;  ///< of the code, geometry, arguments, queues and waits, as far as they are known
  size_t commands = 0;
  bool is_known = true;              ///< no command is opaque
  std::vector<size_t> cleared = {};  ///< the bytes of each `Run::clear`
  std::string other = {};            ///< the name of a command that is neither that nor a `Run::launch`

  static Enqueued by(const Run& run);
  /// The hash, or nothing where it does not tell all.
  [[nodiscard]] std::string id() const { return is_known ? hash : ""; }
};

/// Of those commands, with the size, place and initial contents of every array. Empty where their hash is.
std::string work_id(const std::string& commands_hash, const Arrays& arrays);

}  // namespace clbench
