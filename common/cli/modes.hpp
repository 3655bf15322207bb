// What the flags can ask for, beside timing. Those that return a number return the exit status.
#pragma once

#include <string>
#include <vector>

#include "worker/jobs.hpp"

namespace clbench {

void list_devices(const std::vector<Device>& devices, const std::string& format);

/// --check: verifies each case and times nothing.
int run_checks(Worker& worker, const std::vector<Selected>& selected);

/// --describe and --list-tunables: say what each benchmark is, or what can be tuned in it, and run nothing.
int describe_benchmarks(Worker& worker, const std::vector<Selected>& selected, bool tunables);

}  // namespace clbench
