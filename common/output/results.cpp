#include "output/results.hpp"

#include <unistd.h>

#include <cstdlib>
#include <set>
#include <utility>

#include "clbench/files.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool wants_color(const std::string& setting) {
  if (setting != "auto") return !std::set<std::string>{"false", "no", "off", "0"}.contains(lower(setting));
  return isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
}

}  // namespace

Results::Results(const Outputs& outputs, const Context& context, size_t longest_name)
    : context_(context),
      screen_("", outputs.format,
              {longest_name, outputs.fixed_unit, outputs.tabular, wants_color(outputs.color)}),
      trace_path_(outputs.trace) {
  if (!outputs.file.empty()) {
    file_.emplace(outputs.file, outputs.file_format,
                  Table::Style{longest_name, outputs.fixed_unit, outputs.tabular});
  }
  if (wants_trace()) require_writable(trace_path_);
}

void Results::begin() {
  if (begun_.exchange(true)) return;
  if (file_) file_->begin(context_);
  Progress::erase();
  deliver([&] { screen_.begin(context_); });
}

// The file comes first, in case nobody is reading stdout.
void Results::add(const std::vector<Row>& shown, const std::vector<Row>& filed) {
  if (file_) deliver([&] { file_->add(filed); });
  if (shown.empty()) return;
  Progress::erase();
  deliver([&] { screen_.add(shown); });
}

void Results::add_to_trace(const std::string& benchmark, const Timeline& timeline, double median_ns) {
  const std::lock_guard lock(trace_mutex_);
  trace_.add(benchmark, timeline, median_ns);
}

void Results::close_files(const std::vector<Row>& last) {
  if (!last.empty()) begin();  // a ceiling runs before that
  if (file_ && !file_->is_stream()) close(*file_, last);
  if (!is_stream(trace_path_)) close_trace();
}

void Results::close_streams(const std::vector<Row>& last) {
  Progress::erase();
  close(screen_, last);
  if (file_) close(*file_, last);
  close_trace();
}

void Results::close(Sink& sink, const std::vector<Row>& last) {
  if (!last.empty()) deliver([&] { sink.add(last); });
  deliver([&] { sink.close(); });
}

void Results::close_trace() {
  const std::lock_guard lock(trace_mutex_);
  if (!trace_.empty())
    deliver(
        [&] { write_file(trace_path_, std::exchange(trace_, {}).text(context_.keys.value("device", ""))); });
}

void Results::stop(std::exception_ptr reason) {
  const std::lock_guard lock(stop_mutex_);
  if (!stop_) stop_ = std::move(reason);
}

void Results::throw_if_stopped() {
  const std::lock_guard lock(stop_mutex_);
  if (stop_) std::rethrow_exception(stop_);
}

void Results::deliver(const std::function<void()>& write) {
  try {
    write();
  } catch (const UsageError&) {
    stop(std::current_exception());
  }
}

}  // namespace clbench
