#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "output/outputs.hpp"
#include "output/sink.hpp"
#include "output/trace.hpp"

namespace clbench {

/// Sends rows to stdout, --benchmark_out and --trace. The watchdog's threads may call it too.
/// One of them failing does not keep a row from the others: the error waits for `throw_if_stopped`.
class Results {
 public:
  /// Throws UsageError for a file that cannot be written.
  Results(const Outputs& outputs, const Context& context, size_t longest_name);

  /// Call it once the context is complete.
  void begin();
  /// Flags may keep some rows from stdout, or from both.
  void add(const std::vector<Row>& shown, const std::vector<Row>& filed);
  [[nodiscard]] bool wants_trace() const { return !trace_path_.empty(); }
  void add_to_trace(const std::string& benchmark, const Timeline& timeline, double median_ns);

  /// These add any `last` rows and write what is left: to real files, which never wait for a reader, and
  /// to the other outputs.
  void close_files(const std::vector<Row>& last = {});
  void close_streams(const std::vector<Row>& last = {});

  /// Records why the program must stop. The first reason stands.
  void stop(std::exception_ptr reason);
  void throw_if_stopped();

 private:
  void close(Sink& sink, const std::vector<Row>& last);
  void close_trace();
  void deliver(const std::function<void()>& write);

  const Context& context_;
  std::atomic<bool> begun_ = false;
  Sink screen_;
  std::optional<Sink> file_;
  const std::string trace_path_;
  std::mutex trace_mutex_;
  Trace trace_;
  std::mutex stop_mutex_;
  std::exception_ptr stop_;
};

}  // namespace clbench
