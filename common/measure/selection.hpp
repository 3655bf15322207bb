// Turns the registered families and the command line into the cases to run.
#pragma once

#include <string>
#include <vector>

#include "clbench/family.hpp"

namespace clbench {

std::vector<Case> all_cases(const Plan::Request& request);

/// The cases whose names match. A filter that matches nothing in the default selection is tried on the
/// whole sweep; one that matches nothing there either is a UsageError.
std::vector<Case> select_cases(Plan::Request request, const std::string& filter);

}  // namespace clbench
