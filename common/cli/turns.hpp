// --turns: another program says when this one may work, so that two can alternate their runs.
#pragma once

#include <cstdint>
#include <string>

#include "measure/measurement.hpp"

namespace clbench {

/// Each call sends a line, and sleeps until the answer comes. Throws UsageError where none does.
class SocketTurns final : public Turns {
 public:
  /// Throws UsageError unless `descriptor` is an open socket.
  explicit SocketTurns(int descriptor);

  void await_case(const std::string& name) override;
  /// Whether to make another timed run. The other program decides, knowing what both sides want.
  bool await_run(bool wanted, int64_t previous_ns) override;

 private:
  bool exchange(const std::string& line);

  int descriptor_;
};

}  // namespace clbench
