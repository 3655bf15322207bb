#include "output/sink.hpp"

#include <utility>

#include "clbench/files.hpp"
#include "support/clock.hpp"

namespace clbench {

Sink::Sink(std::string path, std::string format, const Table::Style& style)
    : path_(std::move(path)),
      format_(std::move(format)),
      stream_(path_.empty() || clbench::is_stream(path_)),
      table_(style) {
  if (!path_.empty()) require_writable(path_);
}

void Sink::begin(const Context& context) {
  const std::lock_guard lock(mutex_);
  open_ = true;
  keys_ = context.keys;
  if (format_ == "console") text_ = table_.header(context);
  if (is_live()) write();
}

void Sink::add(const std::vector<Row>& rows) {
  const std::lock_guard lock(mutex_);
  if (!open_) return;
  for (const Row& row : rows) {
    if (format_ == "csv") csv_.add(row);
    if (format_ == "json") text_ += (rows_ == 0 ? "" : ",") + to_element(to_json(row));
    if (format_ == "console") text_ += table_.row(row);
    ++rows_;
  }
  if (rows_ != rows_written_ && (is_live() || is_due())) write();
}

void Sink::close() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(open_, false) && (rows_ != rows_written_ || path_.empty())) write();
}

// A file is replaced whole, so that it is valid however the process ends. Doing that for every row would take
// time in proportion to the square of their number, so a large file waits until it has grown or aged.
bool Sink::is_due() const {
  constexpr size_t kSmallFile = size_t{256} << 10U;
  constexpr size_t kFewRows = 50;
  return !stream_ && (bytes_written_ < kSmallFile || rows_written_ <= kFewRows ||
                      rows_ > rows_written_ + rows_written_ / 4 || now_ns() > next_write_ns_);
}

void Sink::write() {
  const int64_t start = now_ns();
  rows_written_ = rows_;
  std::string text = is_live() ? std::exchange(text_, "") : text_;
  if (format_ == "csv") text = csv_.text();
  if (format_ == "json") text = to_file(keys_, "benchmarks", text);
  path_.empty() ? write_stdout(text) : write_file(path_, text);
  bytes_written_ = text.size();
  next_write_ns_ = start + std::max(to_ns(1), 50 * (now_ns() - start));
}

}  // namespace clbench
