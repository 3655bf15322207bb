// What the program can do. Those that return a number return the exit status.
#pragma once

#include <string>
#include <vector>

#include "cli/options.hpp"
#include "cli/tuning.hpp"
#include "measure/session.hpp"
#include "output/context.hpp"

namespace clbench {

void list_devices(const std::vector<Device>& devices, const std::string& format);

/// --check: verifies each case and times nothing.
int run_checks(Session& session, const std::vector<Selected>& selected, const Tuning& tuning);
Outcome check_case(Session& session, const Case& item);

/// --describe: says what each benchmark is, and runs nothing.
int describe_benchmarks(Session* session, const std::vector<Selected>& selected, const Tuning& tuning,
                        Context context, const std::string& format);

/// --list-tunables: says what can be tuned in each benchmark.
int list_tunables(Session& session, const std::vector<Selected>& selected, const Tuning& tuning,
                  const Context& context, const std::string& format);
Json describe_tunables(Session& session, const Selected& one);

/// --serve: builds, checks and times what another program asks for on a socket, until that closes.
int serve(Session& session, const std::vector<Selected>& selected, const Tuning& tuning,
          const Context& context, int descriptor);

/// `session` is null where all the benchmarks are ordinary ones.
int run_benchmarks(Session* session, const std::vector<Selected>& selected, const Tuning& tuning,
                   Context context, const Options& options);

}  // namespace clbench
