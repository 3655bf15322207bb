#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "output/context.hpp"
#include "output/csv.hpp"
#include "output/table.hpp"

namespace clbench {

/// One place that rows go to, in one format. Any thread may call it. A failure to write is a UsageError.
class Sink {
 public:
  /// An empty `path` is stdout. Nothing is written to a file until it has a row.
  Sink(std::string path, std::string format, const Table::Style& style);

  /// Whether a write may have to wait for a reader.
  [[nodiscard]] bool is_stream() const { return stream_; }

  void begin(const Context& context);
  /// A table on stdout gets them at once, a file soon, and anything else when it is closed.
  void add(const std::vector<Row>& rows);
  /// Writes what is left. Later calls do nothing.
  void close();

 private:
  [[nodiscard]] bool is_live() const { return path_.empty() && format_ == "console"; }
  [[nodiscard]] bool is_due() const;
  void write();

  std::mutex mutex_;
  std::string path_;
  std::string format_;
  bool stream_;
  bool open_ = false;
  Table table_;
  Csv csv_;
  Json keys_;
  std::string text_;
  size_t rows_ = 0;
  size_t rows_written_ = 0;
  size_t bytes_written_ = 0;
  int64_t next_write_ns_ = 0;
};

}  // namespace clbench
