// Ends the program in good order when a signal arrives, a kernel crashes or a run never ends.
#pragma once

#include <functional>
#include <string>

namespace clbench::watchdog {

/// Saves what has finished. It runs on the watchdog's own thread, and the process ends when it returns.
/// `failed` tells a fault of the running benchmark from an interruption.
using LastWords = std::function<void(const std::string& cause, bool failed)>;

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
