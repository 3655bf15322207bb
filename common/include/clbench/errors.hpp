// The three ways in which a fixture gives up. Any other exception makes a failed row.
#pragma once

#include <stdexcept>
#include <string>

namespace clbench {

/// The device cannot run this case: the row is skipped with this reason.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A kernel needs more local memory or larger work-groups than the device has.
struct TooLarge : Unsupported {
  using Unsupported::Unsupported;
};

/// A kernel that was built with -DPATCH_PTX cannot get its hidden instructions from this driver.
struct PatchRefused : Unsupported {
  using Unsupported::Unsupported;
};

/// The output is wrong: the row fails, and the exit status is 1.
struct WrongResult : std::runtime_error {
  explicit WrongResult(const std::string& what) : std::runtime_error("wrong result: " + what) {}
};

/// A flag, or a file that it names, is at fault: the program stops with exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// "CL_OUT_OF_RESOURCES (-5)" for -5.
std::string error_name(int code);

}  // namespace clbench
