#pragma once

#include <string>

#include "measure/timeline.hpp"
#include "output/json.hpp"

namespace clbench {

/// A Chrome trace with a process for each benchmark and a track for each queue.
class Trace {
 public:
  /// `median_ns` is that of the timed runs, which do not include this one.
  void add(const std::string& benchmark, const Timeline& timeline, double median_ns);
  [[nodiscard]] bool empty() const { return events_.empty(); }
  [[nodiscard]] std::string text(const std::string& device) const;

 private:
  Json events_ = Json::array();
  int processes_ = 0;
  int tracks_ = 0;
  int flows_ = 0;
};

}  // namespace clbench
