#include "support/progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include <fmt/format.h>

#include "support/text.hpp"

namespace clbench {

void Progress::show(const std::string& activity) {
  {
    const std::lock_guard lock(mutex_);  // not held while writing, which a stopped terminal holds up
    activity_ = activity;
  }
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) return;
  const size_t width = window.ws_col > 1 ? window.ws_col - 1 : 79;  // a wrapped line could not be erased
  const auto line = fmt::format("[{}/{}] {}", std::min(done_ + 1, total_), total_, activity);
  std::fputs(fmt::format("\r\033[K{}\r", fitting(line, width)).c_str(), stderr);
}

void Progress::erase() {
  if (isatty(STDERR_FILENO) != 0) std::fputs("\r\033[K", stderr);
}

std::string Progress::activity() const {
  const std::lock_guard lock(mutex_);
  return activity_;
}

}  // namespace clbench
