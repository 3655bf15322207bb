#include "output/results.hpp"

#include <unistd.h>

#include <cstdlib>
#include <set>
#include <utility>

#include "clbench/files.hpp"
#include "output/csv.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool wants_color(const std::string& setting) {
  if (setting != "auto") return !std::set<std::string>{"false", "no", "off", "0"}.contains(lower(setting));
  return isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
}

}  // namespace

Results::Results(const Options& options, size_t longest_name)
    : options_(options),
      screen_(longest_name, options.time_unit, wants_color(options.color)),
      plain_(longest_name, options.time_unit, false) {
  if (!options.out.empty()) require_writable(options.out);
  if (!options.trace.empty()) require_writable(options.trace);
}

void Results::begin(Json context) {
  const std::lock_guard lock(mutex_);
  context_ = std::move(context);
  Progress::erase();
  if (options_.format == "console") deliver([&] { write_stdout(screen_.header(context_)); });
}

void Results::add_to_display(const Json& rows) {
  const std::lock_guard lock(mutex_);
  if (finished_) return;
  Progress::erase();
  for (const Json& row : rows) {
    displayed_.push_back(row);
    if (options_.format == "console") deliver([&] { write_stdout(screen_.row(row)); });
  }
}

void Results::add_to_file(const Json& rows) {
  const std::lock_guard lock(mutex_);
  if (finished_ || options_.out.empty() || rows.empty()) return;
  filed_.insert(filed_.end(), rows.begin(), rows.end());
  if (!is_stream(options_.out))
    deliver([&] { write_file(options_.out, render(options_.out_format, filed_)); });
}

void Results::add_to_trace(const std::string& benchmark, const Timeline& timeline) {
  const std::lock_guard lock(mutex_);
  trace_.add(benchmark, timeline);
}

void Results::finish() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(finished_, true) || context_.is_null()) return;
  Progress::erase();
  if (!trace_.empty()) deliver([&] { write_file(options_.trace, trace_.text(context_["device"])); });
  if (!filed_.empty() && is_stream(options_.out)) {
    deliver([&] { write_file(options_.out, render(options_.out_format, filed_)); });
  }
  if (options_.format != "console") deliver([&] { write_stdout(render(options_.format, displayed_)); });
}

void Results::stop(std::exception_ptr reason) {
  const std::lock_guard lock(mutex_);
  if (!stop_) stop_ = std::move(reason);
}

void Results::throw_if_stopped() {
  const std::lock_guard lock(mutex_);
  if (stop_) std::rethrow_exception(stop_);
}

void Results::deliver(const std::function<void()>& write) {
  try {
    write();
  } catch (const UsageError&) {
    if (!stop_) stop_ = std::current_exception();
  }
}

std::string Results::render(const std::string& format, const Json& rows) const {
  if (format == "csv") return to_csv(rows);
  if (format == "json") return to_text({{"context", context_}, {"benchmarks", rows}}, 2) + "\n";
  std::string text = plain_.header(context_);
  for (const Json& row : rows) text += plain_.row(row);
  return text;
}

}  // namespace clbench
