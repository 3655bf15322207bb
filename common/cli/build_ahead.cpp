#include "cli/build_ahead.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <span>
#include <thread>

#include "cli/options.hpp"
#include "cli/tuning.hpp"
#include "measure/instance.hpp"
#include "measure/outcome.hpp"
#include "support/progress.hpp"

namespace clbench {
namespace {

constexpr const char* kShareVariable = "CLBENCH_HELPER_SHARE";  // "FIRST LAST", in the selection
constexpr size_t kMostHelpers = 16;
constexpr size_t kLeastRowsEach = 8;
constexpr size_t kMemoryEach = size_t{4} << 30U;  // of the device's; a context takes about an eighth of that
constexpr unsigned kLongestSeconds = 60;

char** own_arguments = nullptr;
std::vector<std::string> first_environment;  // OpenCL's loaders cut their lists of paths short, in place

size_t count_helpers(Session& session, size_t rows) {
  if (const char* given = std::getenv("CLBENCH_HELPERS"))
    return std::min<size_t>({std::strtoul(given, nullptr, 10), rows, kMostHelpers});
  const size_t count = std::min<size_t>({std::thread::hardware_concurrency(), kMostHelpers,
                                         rows / kLeastRowsEach, session.device.memory / kMemoryEach});
  return count > 1 && session.programs.driver_cache_is_empty() ? count : 0;
}

// Neighbouring rows share most of their programs.
pid_t start_helper(size_t first, size_t last) {
  std::string share = fmt::format("{}={} {}", kShareVariable, first, last);
  std::vector<char*> environment = {share.data()};
  for (std::string& entry : first_environment) environment.push_back(entry.data());
  environment.push_back(nullptr);
  posix_spawn_file_actions_t silence{};
  posix_spawn_file_actions_init(&silence);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&silence, stream, "/dev/null", O_RDWR, 0);
  pid_t helper = 0;
  const int error =
      posix_spawn(&helper, "/proc/self/exe", &silence, nullptr, own_arguments, environment.data());
  posix_spawn_file_actions_destroy(&silence);
  return error == 0 ? helper : 0;
}

void build_share(Session& session, const std::vector<Selected>& selected, const Tuning& tuning,
                 const char* share) {
  char* rest = nullptr;
  const size_t first = std::strtoul(share, &rest, 10);
  const size_t last = std::min<size_t>(std::strtoul(rest, nullptr, 10), selected.size());
  for (size_t i = first; i < last; ++i) {
    // A benchmark::Fixture has a set-up of its own, which may do anything.
    if (!selected[i].item || selected[i].by_macro) continue;
    session.programs.use(tuning.for_row(selected[i]));
    attempt(session, [&] { const Instance built(session, *selected[i].item, Instance::Purpose::describe); });
  }
}

}  // namespace

void allow_helpers(char** argv) {
  own_arguments = argv;
  for (char** entry = environ; *entry != nullptr; ++entry) first_environment.emplace_back(*entry);
  if (std::getenv(kShareVariable) == nullptr) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm(kLongestSeconds);
}

bool build_ahead(Session& session, const std::vector<Selected>& selected, const Tuning& tuning,
                 const Options& options) {
  if (own_arguments == nullptr) return false;
  if (const char* share = std::getenv(kShareVariable)) {
    build_share(session, selected, tuning, share);
    return true;
  }
  if (options.serve || !options.build.dump_binaries.empty() || !options.build.load_binaries.empty())
    return false;
  const size_t count = count_helpers(session, selected.size());
  if (count == 0) return false;
  Progress progress(count);
  std::vector<pid_t> helpers;
  helpers.reserve(count);
  for (size_t i = 0; i < count; ++i)
    helpers.push_back(start_helper(selected.size() * i / count, selected.size() * (i + 1) / count));
  for (const pid_t helper : helpers) {
    progress.show("compiling kernels");
    if (helper != 0) waitpid(helper, nullptr, 0);
    progress.count_done();
  }
  Progress::erase();
  return false;
}

}  // namespace clbench
