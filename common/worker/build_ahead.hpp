// NVIDIA's driver compiles one program at a time in a process, and keeps the results on disk. Where that
// cache lacks programs, as in a fresh container or after an edit, helper processes fill it side by side.
#pragma once

#include <sys/types.h>

#include <vector>

namespace clbench {

class Session;
struct Selected;

/// A helper is this program again. Only the harness's own main says so, since another may do more than call
/// it.
void allow_helpers(char** argv);

/// Names the rows that are about to run.
void expect_rows(const std::vector<Selected>& selected);

/// The helpers of one job. They end before it does. Whatever they fail to build is built later.
class Helpers {
 public:
  Helpers() = default;
  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;
  ~Helpers() { wait(); }

  /// Comes before each row. Once the driver has had to compile, it starts helpers for the rows that are left.
  void build_ahead(Session& session, const Selected& next);
  void wait();

 private:
  std::vector<pid_t> running_;
};

/// Whether this process is itself a helper. It then only calls the next function.
bool is_helper();
void build_share(Session& session, const std::vector<Selected>& selected);

}  // namespace clbench
