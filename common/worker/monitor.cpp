#include "worker/monitor.hpp"

namespace clbench {

Monitor::Monitor(size_t total, Channel* channel, Results* results)
    : channel_(channel),
      results_(results),
      total_(total),
      guard_({std::bind_front(&Monitor::save, this), std::bind_front(&Monitor::tell, this)}) {}

void Monitor::start(const Case& item) {
  if (running_.exchange(&item) == &item) return;
  show_progress(done_, total_, activity_ = item.name.c_str());
  if (channel_ != nullptr) channel_->send({{"event", "start"}, {"case", item.name + kNameSuffix}});
}

void Monitor::start_ordinary() {
  running_ = nullptr;
  show_progress(done_, total_, activity_ = "an ordinary benchmark");
  if (channel_ != nullptr) channel_->send({{"event", "start"}});
}

void Monitor::count_done() {
  running_ = nullptr;
  ++done_;
}

void Monitor::save(const std::string& cause, bool failed) {
  if (const Case* item = running_; failed && item != nullptr)
    last_rows_ = {Row::of(*item, {Outcome::Status::failed, cause})};
  if (results_ != nullptr) results_->close(Results::Kind::files, last_rows_);
}

void Monitor::tell(const std::string& cause) {
  if (channel_ != nullptr && !last_rows_.empty())
    channel_->send({{"event", "row"}, {"row", to_json(last_rows_.front())}});
  note(fmt::format("stopped at {}: {}", activity_.load(), cause));
  if (results_ == nullptr) return;
  results_->close(Results::Kind::streams, last_rows_);
  results_->throw_if_failed();
}

}  // namespace clbench
