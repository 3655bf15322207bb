#include <map>

#include "clbench/files.hpp"
#include "cli/modes.hpp"
#include "measure/instance.hpp"
#include "measure/outcome.hpp"
#include "output/table.hpp"
#include "support/text.hpp"
#include "support/watchdog.hpp"

namespace clbench {

int run_checks(Session& session, const std::vector<Case>& cases) {
  Progress progress(cases.size());
  const watchdog::Guard guard(
      [&](const std::string& cause, bool) { note(progress.activity() + ": " + cause); });
  write_stdout(fmt::format("Checking {} cases on {}\n", cases.size(), session.device.name));

  size_t passed = 0;
  size_t failed = 0;
  std::map<std::string, std::vector<std::string>> skipped_by_reason;
  for (const Case& item : cases) {
    progress.show(item.name);
    const Outcome outcome = attempt(session, [&] { Instance(session, item).run_first(); });
    progress.count_done();
    if (outcome.ok()) {
      ++passed;
    } else if (outcome.status == Outcome::Status::skipped) {
      skipped_by_reason[outcome.message].push_back(item.name);
    } else {
      ++failed;
      Progress::erase();
      write_stdout(fmt::format("FAILED {}\n{}", item.name, wrap(outcome.message, 4)));
    }
  }

  Progress::erase();
  for (const auto& [reason, names] : skipped_by_reason) {
    const auto others = names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "";
    write_stdout(fmt::format("skipped {}{}\n{}", names.front(), others, wrap(reason, 4)));
  }
  write_stdout(
      fmt::format("{} passed, {} failed, {} skipped\n", passed, failed, cases.size() - passed - failed));
  return failed == 0 ? 0 : 1;
}

}  // namespace clbench
