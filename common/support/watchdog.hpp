// Ends the program in good order when a signal arrives, a kernel crashes or a run never ends.
#pragma once

#include <functional>
#include <string>

namespace clbench::watchdog {

/// What to do before the process ends. Neither runs on the main thread, which may be stuck.
struct LastWords {
  /// Writes what has finished to files. `failed` tells a fault of the running benchmark from an interruption.
  std::function<void(const std::string& cause, bool failed)> save;
  /// Writes to pipes and terminals. Nobody may be reading them, so a signal cuts this short.
  std::function<void(const std::string& cause)> tell;
};

/// While this lives, the watchdog calls `last_words`.
class Guard {
 public:
  explicit Guard(LastWords last_words);
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard();
};

/// While this lives, a Guard gives up on the device after `seconds`; 0 means never.
class Deadline {
 public:
  explicit Deadline(double seconds);
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;
  ~Deadline();
};

/// Takes the signals back from a driver that has installed its own handlers.
void reclaim_signals();

/// For a device that no longer answers: saves what has finished and exits with status 1.
[[noreturn]] void abandon(const std::string& cause);

}  // namespace clbench::watchdog
