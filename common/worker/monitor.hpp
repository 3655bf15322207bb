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
  Monitor(size_t total, Channel* channel, Results* results)
      : channel_(channel),
        results_(results),
        total_(total),
        guard_({std::bind_front(&Monitor::save, this), std::bind_front(&Monitor::tell, this)}) {}
  ~Monitor() { erase_progress(); }

  /// `item` must live as long as the monitor.
  void start(const Case& item) {
    if (running_.exchange(&item) == &item) return;
    show_progress(done_, total_, activity_ = item.name.c_str());
    if (channel_ != nullptr) channel_->send({{"event", "start"}, {"case", item.name + kNameSuffix}});
  }

  /// Google Benchmark does not say which ordinary benchmark it starts.
  void start_ordinary() {
    running_ = nullptr;
    show_progress(done_, total_, activity_ = "an ordinary benchmark");
    if (channel_ != nullptr) channel_->send({{"event", "start"}});
  }

  void count_done() {
    running_ = nullptr;
    ++done_;
  }

 private:
  void save(const std::string& cause, bool failed) {
    if (const Case* item = running_; failed && item != nullptr)
      last_rows_ = {Row::of(*item, {Outcome::Status::failed, cause})};
    if (results_ != nullptr) results_->close(Results::Kind::files, last_rows_);
  }

  void tell(const std::string& cause) {
    if (channel_ != nullptr && !last_rows_.empty())
      channel_->send({{"event", "row"}, {"row", to_json(last_rows_.front())}});
    note(fmt::format("stopped at {}: {}", activity_.load(), cause));
    if (results_ == nullptr) return;
    results_->close(Results::Kind::streams, last_rows_);
    results_->throw_if_failed();
  }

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
