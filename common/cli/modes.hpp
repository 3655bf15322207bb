// What the program can do. Those that return a number return the exit status.
#pragma once

#include <string>
#include <vector>

#include "device/session.hpp"
#include "output/context.hpp"

namespace clbench {

void list_devices(const std::vector<Device>& devices, const std::string& format);

/// --check: verifies each case and times nothing.
int run_checks(Session& session, const std::vector<Case>& cases);

int run_benchmarks(Session& session, const std::vector<Case>& cases, const Context& extra);

}  // namespace clbench
