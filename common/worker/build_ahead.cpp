#include "worker/build_ahead.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <span>
#include <thread>
#include <utility>

#include <fmt/ranges.h>

#include "measure/instance.hpp"
#include "measure/selection.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr const char* kShareVariable = "CLBENCH_HELPER_SHARE";  // a name on each line
constexpr size_t kMostHelpers = 16;
constexpr size_t kLeastRowsEach = 8;
constexpr size_t kStretchesEach = 3;
constexpr size_t kMemoryEach = size_t{4} << 30U;  // of the device's; a context takes about an eighth of that
constexpr unsigned kLongestSeconds = 60;

char** own_arguments = nullptr;
std::vector<std::string> first_environment;  // OpenCL's loaders cut their lists of paths short, in place
std::set<std::string> ever_expected;
std::vector<std::string> unbuilt;

size_t count_helpers(Session& session, size_t rows) {
  if (const char* given = std::getenv("CLBENCH_HELPERS"))
    return std::min<size_t>({std::strtoul(given, nullptr, 10), rows, kMostHelpers});
  const size_t count = std::min<size_t>({std::thread::hardware_concurrency(), kMostHelpers,
                                         rows / kLeastRowsEach, session.device.memory / kMemoryEach});
  return session.programs.take_cache_miss() && count > 1 ? count : 0;
}

pid_t start_helper(std::span<const std::string> names) {
  std::string share = fmt::format("{}={}", kShareVariable, fmt::join(names, "\n"));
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

}  // namespace

void allow_helpers(char** argv) {
  own_arguments = argv;
  for (char** entry = environ; *entry != nullptr; ++entry) first_environment.emplace_back(*entry);
  if (!is_helper()) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm(kLongestSeconds);
}

void expect_rows(const std::vector<Selected>& selected) {
  for (const Selected& one : selected) {
    // A benchmark::Fixture has a set-up of its own, which may do anything.
    if (!one.by_macro && ever_expected.insert(one.name).second) unbuilt.push_back(one.name);
  }
}

void Helpers::build_ahead(Session& session, const Selected& next) {
  const BuildSettings& settings = session.programs.settings;
  if (own_arguments == nullptr || !settings.dump_binaries.empty() || !settings.load_binaries.empty()) return;
  const size_t count = count_helpers(session, unbuilt.size());
  if (count == 0) {
    std::erase(unbuilt, next.name);
    return;
  }
  const std::vector<std::string> names = std::exchange(unbuilt, {});
  // Neighbouring rows share most of their programs, but an edit reaches some stretches and not others.
  std::vector<std::vector<std::string>> shares(count);
  for (size_t i = 0; i < names.size(); ++i)
    shares[i * count * kStretchesEach / names.size() % count].push_back(names[i]);
  for (const auto& share : shares) running_.push_back(start_helper(share));
}

void Helpers::wait() {
  for (size_t i = 0; i < running_.size(); ++i) {
    show_progress(i, running_.size(), "compiling kernels");
    if (running_[i] != 0) waitpid(running_[i], nullptr, 0);
  }
  running_.clear();
}

bool is_helper() { return std::getenv(kShareVariable) != nullptr; }

void build_share(Session& session, const std::vector<Selected>& selected) {
  const std::vector<std::string> names = split(std::getenv(kShareVariable), '\n');
  for (const Selected& one : selected) {
    if (std::ranges::count(names, one.name) == 0) continue;
    session.programs.use(one.params);
    session.attempt([&] { const Instance built(session, *one.item, Instance::Purpose::describe); });
  }
}

}  // namespace clbench
