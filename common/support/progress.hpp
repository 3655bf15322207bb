#pragma once

#include <mutex>
#include <string>

namespace clbench {

/// Knows what is running, and shows it on stderr where that is a terminal.
class Progress {
 public:
  explicit Progress(size_t total) : total_(total) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  void show(const std::string& activity);
  void count_done() { ++done_; }
  /// Clears the line, ahead of other output.
  static void erase();

  /// Safe to call from the watchdog's thread.
  [[nodiscard]] std::string activity() const;

 private:
  mutable std::mutex mutex_;
  std::string activity_ = "start-up";
  size_t done_ = 0;
  size_t total_;
};

}  // namespace clbench
