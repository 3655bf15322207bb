#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "output/results.hpp"
#include "support/text.hpp"
#include "support/watchdog.hpp"
#include "worker/channel.hpp"

namespace clbench {

/// Follows a job. It says which case is running, on the terminal and on the channel, and gives that case a
/// failed row if it ends the process.
class Monitor {
 public:
  /// Either pointer may be null.
  Monitor(size_t total, Channel* channel, Results* results);
  ~Monitor() { erase_progress(); }

  /// `item` must live as long as the monitor.
  void start(const Case& item);
  /// Google Benchmark does not say which ordinary benchmark it starts.
  void start_ordinary();
  void count_done();

 private:
  void save(const std::string& cause, bool failed);
  void tell(const std::string& cause);

  Channel* channel_;
  Results* results_;
  size_t total_;
  size_t done_ = 0;
  std::atomic<const char*> activity_ = "start-up";
  std::atomic<const Case*> running_ = nullptr;
  std::vector<Row> last_rows_;
  watchdog::Guard guard_;
};

}  // namespace clbench
