#include <map>

#include "clbench/files.hpp"
#include "cli/modes.hpp"
#include "measure/given_values.hpp"
#include "measure/measurement.hpp"
#include "measure/outcome.hpp"
#include "output/table.hpp"
#include "support/text.hpp"
#include "support/watchdog.hpp"

namespace clbench {

// The second run finds out a kernel that works only once, or only on an output that holds the poison.
Outcome check_case(Session& session, const Case& item) {
  return attempt(session, [&] {
    Instance instance(session, item, Instance::Purpose::check);
    instance.run_first();
    instance.audit()->spoil_outputs();
    instance.run_by_host(false);
    instance.audit()->check_last_run();
    if (!instance.verified()) throw Unsupported(kUnchecked);
  });
}

int run_checks(Session& session, const std::vector<Selected>& selected, const Tuning& tuning) {
  std::vector<std::pair<const Selected*, Params>> cases;
  for (const Selected& one : selected) {
    for (const Params& params : one.item ? tuning.for_check(one) : std::vector{session.settings.params})
      cases.emplace_back(&one, params);
  }
  Progress progress(cases.size());
  const watchdog::Guard guard(
      {nullptr, [&](const std::string& cause) { note(progress.activity() + ": " + cause); }});
  write_stdout(fmt::format("Checking {} cases on {}\n", cases.size(), session.device.board));

  GivenValues given;
  size_t passed = 0;
  size_t failed = 0;
  std::map<std::string, std::vector<std::string>> skipped_by_reason;
  for (const auto& [subject, params] : cases) {
    const Selected& one = *subject;
    std::string name = one.item ? one.item->name : one.name;
    if (params != session.settings.params) name += " with " + to_string(params);
    session.programs.use(params);
    progress.show(name);
    Outcome outcome{Outcome::Status::skipped, "an ordinary benchmark has no check"};
    if (one.item) library::visit(one, [&](const Case& item) { outcome = check_case(session, item); });
    given.add(session.programs.take_reached(), outcome);
    progress.count_done();
    if (outcome.ok()) {
      ++passed;
    } else if (outcome.status == Outcome::Status::skipped) {
      skipped_by_reason[outcome.message].push_back(name);
    } else {
      ++failed;
      Progress::erase();
      write_stdout(fmt::format("FAILED {}\n{}", name, wrap(outcome.message, 4)));
    }
  }

  Progress::erase();
  for (const auto& [reason, names] : skipped_by_reason) {
    const auto others = names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "";
    write_stdout(fmt::format("skipped {}{}\n{}", names.front(), others, wrap(reason, 4)));
  }
  write_stdout(
      fmt::format("{} passed, {} failed, {} skipped\n", passed, failed, cases.size() - passed - failed));
  if (failed != 0) return 1;
  given.require_tried();
  if (passed == 0) throw UsageError("--check checked nothing: every selected case was skipped");
  return 0;
}

}  // namespace clbench
