// Tells whether two processes run the same code on the host.
#pragma once

#include <set>
#include <span>
#include <string>

namespace clbench::host_code {

/// A hash of the executable and of every library loaded so far, wherever their files lie.
std::string id();

/// Leaves out bytes of the program that are not the host's code, such as the commit stamp.
void leave_out(std::span<const char> bytes);

/// Leaves out what gets loaded while this lives. A driver loads its compiler only when its cache has no
/// answer, and on a CPU it loads the kernels themselves as libraries.
class DriverAtWork {
 public:
  DriverAtWork();
  DriverAtWork(const DriverAtWork&) = delete;
  DriverAtWork& operator=(const DriverAtWork&) = delete;
  ~DriverAtWork();

 private:
  std::set<std::string> before_;
};

}  // namespace clbench::host_code
