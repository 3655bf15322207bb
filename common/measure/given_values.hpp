#pragma once

#include <map>
#include <set>
#include <string>

#include "measure/row.hpp"

namespace clbench {

/// Follows the values that the user set. One that every row it reaches refuses has not been tried at all.
class GivenValues {
 public:
  /// How a row ended that these values reached.
  void add(const std::set<std::string>& values, const Outcome& outcome);
  /// Throws UsageError for a value that only skipped rows got.
  void require_tried() const;

 private:
  std::set<std::string> tried_;
  std::map<std::string, std::string> refusals_;  // the first reason for each value
};

}  // namespace clbench
