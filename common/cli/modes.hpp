// What the program can do. Those that return a number return the exit status.
#pragma once

#include <string>
#include <vector>

#include "cli/options.hpp"
#include "measure/rig.hpp"
#include "output/context.hpp"

namespace clbench {

void list_devices(const std::vector<Device>& devices, const std::string& format);

/// --check: verifies each case and times nothing.
int run_checks(Rig& rig, const std::vector<Selected>& cases);

/// --describe: says what each benchmark is, and runs nothing.
int describe_benchmarks(Rig* rig, const std::vector<Selected>& selected, Context context,
                        const std::string& format);

/// `rig` is null where all the benchmarks are ordinary ones.
int run_benchmarks(Rig* rig, const std::vector<Selected>& selected, Context context, const Options& options);

}  // namespace clbench
