// Tells whether two processes run the same code on the host.
#pragma once

#include <set>
#include <string>

namespace clbench::host_code {

/// A hash of the executable and of every library loaded so far, wherever their files lie. The embedded
/// kernels and the commit stamp are no part of it.
std::string id();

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
