// The places that rows go to. The watchdog's threads may call these too.
#pragma once

#include <exception>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "output/outputs.hpp"
#include "output/table.hpp"

namespace clbench {

/// One place, in one format. A table on stdout gets its rows at once, a file soon, and a pipe when it is
/// closed.
class Sink {
 public:
  /// An empty `path` is stdout. Nothing is written to a file until it has a row.
  Sink(std::string path, std::string format, const Table::Style& style, const Context& context);

  /// Whether a write may have to wait for a reader.
  [[nodiscard]] bool is_stream() const { return stream_; }

  /// The context must be complete at the first call.
  void add(const std::vector<Row>& rows);
  /// Writes what is left. Later calls do nothing.
  void close();
  /// A failure to write waits for this, so that it keeps no row from another place.
  void throw_if_failed();

 private:
  [[nodiscard]] bool is_live() const { return path_.empty() && format_ == "console"; }
  [[nodiscard]] bool is_due() const;
  void write();

  std::mutex mutex_;
  std::string path_;
  std::string format_;
  const Context& context_;
  bool stream_;
  enum class Stage { waiting, open, closed } stage_ = Stage::waiting;
  std::exception_ptr failure_;
  Table table_;
  Csv csv_;
  std::vector<Row> traced_;
  std::string text_;
  size_t rows_ = 0;
  size_t rows_written_ = 0;
  size_t bytes_written_ = 0;
  int64_t next_write_ns_ = 0;
};

/// Stdout, --benchmark_out and --trace. The last two may be absent.
struct Results {
  /// Throws UsageError for a file that cannot be written.
  Results(const Outputs& outputs, const Context& context, size_t longest_name);

  /// Flags may keep some rows from stdout, or from both it and the file.
  void add(const std::vector<Row>& shown, const std::vector<Row>& filed);
  enum class Kind { files, streams };
  /// Adds any `last` rows to the places of one kind, and writes what is left.
  void close(Kind kind, const std::vector<Row>& last = {});
  void throw_if_failed();

  std::list<Sink> sinks;
  Sink* screen;
  Sink* file = nullptr;
  Sink* trace = nullptr;
};

}  // namespace clbench
