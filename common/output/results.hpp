#pragma once

#include <exception>
#include <functional>
#include <mutex>
#include <string>

#include "cli/options.hpp"
#include "output/json.hpp"
#include "output/table.hpp"
#include "output/trace.hpp"

namespace clbench {

/// Sends rows to stdout, --benchmark_out and --trace. The watchdog's thread may call it too.
/// One of them failing does not keep a row from the others: the error waits for `throw_if_stopped`.
class Results {
 public:
  /// Throws UsageError for a file that cannot be written. No file is touched until a row arrives.
  Results(const Options& options, size_t longest_name);

  void begin(Json context);
  void add_to_display(const Json& rows);
  /// Rewrites the file, so that it is whole and valid whenever the process ends.
  void add_to_file(const Json& rows);
  void add_to_trace(const std::string& benchmark, const Timeline& timeline);
  /// Writes what can only be written once. Later calls do nothing.
  void finish();

  /// Records why the program must stop. The first reason stands.
  void stop(std::exception_ptr reason);
  void throw_if_stopped();

 private:
  void deliver(const std::function<void()>& write);
  [[nodiscard]] std::string render(const std::string& format, const Json& rows) const;

  const Options& options_;
  Table screen_;
  Table plain_;
  std::mutex mutex_;
  Json context_;
  Json displayed_ = Json::array();
  Json filed_ = Json::array();
  Trace trace_;
  bool finished_ = false;
  std::exception_ptr stop_;
};

}  // namespace clbench
