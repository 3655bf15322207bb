#include "output/results.hpp"

#include <unistd.h>

#include <cstdlib>
#include <set>
#include <utility>

#include "clbench/files.hpp"
#include "support/clock.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

bool wants_color(const std::string& setting) {
  if (setting != "auto") return !std::set<std::string>{"false", "no", "off", "0"}.contains(lower(setting));
  return isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
}

}  // namespace

Sink::Sink(std::string path, std::string format, const Table::Style& style, const Context& context)
    : path_(std::move(path)),
      format_(std::move(format)),
      context_(context),
      stream_(path_.empty() || clbench::is_stream(path_)),
      table_(style) {
  if (!path_.empty()) require_writable(path_);
}

void Sink::add(const std::vector<Row>& rows) {
  const std::lock_guard lock(mutex_);
  if (stage_ == Stage::closed) return;
  if (stage_ == Stage::waiting && format_ == "console") text_ = table_.header(context_);
  stage_ = Stage::open;
  for (const Row& row : rows) {
    if (format_ == "csv") csv_.add(row);
    if (format_ == "json") text_ += (rows_ == 0 ? "" : ",") + to_element(to_json(row));
    if (format_ == "console") text_ += table_.row(row);
    if (format_ == "trace") traced_.push_back(row);
    ++rows_;
  }
  if (is_live() ? !text_.empty() : is_due()) write();
}

void Sink::close() {
  const std::lock_guard lock(mutex_);
  const bool was_open = std::exchange(stage_, Stage::closed) == Stage::open;
  if (was_open && (rows_ != rows_written_ || path_.empty())) write();
}

void Sink::throw_if_failed() {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

// A file is replaced whole, so that it is valid however the process ends. Doing that for every row would take
// time in proportion to the square of their number, so a large file waits until it has grown or aged.
bool Sink::is_due() const {
  constexpr size_t kSmallFile = size_t{256} << 10U;
  constexpr size_t kFewRows = 50;
  if (stream_ || format_ == "trace" || rows_ == rows_written_) return false;
  return bytes_written_ < kSmallFile || rows_written_ <= kFewRows ||
         rows_ > rows_written_ + rows_written_ / 4 || now_ns() > next_write_ns_;
}

void Sink::write() try {
  const int64_t start = now_ns();
  rows_written_ = rows_;
  std::string text = is_live() ? std::exchange(text_, "") : text_;
  if (format_ == "csv") text = csv_.text();
  if (format_ == "json") text = to_file(context_.keys, "benchmarks", text);
  if (format_ == "trace") text = to_trace(traced_, context_.keys.value("device", ""));
  path_.empty() ? write_stdout(text) : write_file(path_, text);
  bytes_written_ = text.size();
  next_write_ns_ = start + std::max(to_ns(1), 50 * (now_ns() - start));
} catch (const UsageError&) {
  failure_ = std::current_exception();
}

Results::Results(const Outputs& outputs, const Context& context, size_t longest_name) {
  Table::Style style{longest_name, outputs.fixed_unit, outputs.tabular, wants_color(outputs.color)};
  screen = &sinks.emplace_back("", outputs.format, style, context);
  style.color = false;
  if (!outputs.file.empty()) file = &sinks.emplace_back(outputs.file, outputs.file_format, style, context);
  if (!outputs.trace.empty()) trace = &sinks.emplace_back(outputs.trace, "trace", style, context);
}

void Results::add(const std::vector<Row>& shown, const std::vector<Row>& filed) {
  if (file != nullptr) file->add(filed);  // first, in case nobody is reading stdout
  screen->add(shown);
}

void Results::close(Kind kind, const std::vector<Row>& last) {
  for (Sink& sink : sinks) {
    if (sink.is_stream() != (kind == Kind::streams)) continue;
    if (!last.empty() && &sink != trace) sink.add(last);
    sink.close();
  }
}

void Results::throw_if_failed() {
  for (Sink& sink : sinks) sink.throw_if_failed();
}

}  // namespace clbench
