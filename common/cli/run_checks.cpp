#include <map>

#include "clbench/files.hpp"
#include "cli/modes.hpp"
#include "output/table.hpp"
#include "support/text.hpp"

namespace clbench {

int run_checks(Worker& worker, const std::vector<Selected>& selected) {
  write_stdout(fmt::format("Checking {} cases on {}\n", selected.size(), worker.session->device.board));
  size_t passed = 0;
  size_t failed = 0;
  std::map<std::string, std::vector<std::string>> skipped_by_reason;
  do_each(worker, selected, check_case, [&](const Selected& one, const Row& row) {
    std::string name = one.short_name();
    if (one.params != worker.session->programs.settings.params) name += " with " + to_string(one.params);
    if (!one.item || row.outcome.status == Outcome::Status::skipped) {
      skipped_by_reason[one.item ? row.outcome.message : "an ordinary benchmark has no check"].push_back(
          name);
    } else if (row.outcome.ok()) {
      ++passed;
    } else {
      ++failed;
      write_stdout(fmt::format("FAILED {}\n{}", name, wrap(row.outcome.message, 4)));
    }
  });

  for (const auto& [reason, names] : skipped_by_reason) {
    write_stdout(fmt::format("skipped {}\n{}", first_of(names.front(), names.size()), wrap(reason, 4)));
  }
  write_stdout(
      fmt::format("{} passed, {} failed, {} skipped\n", passed, failed, selected.size() - passed - failed));
  if (failed != 0) return 1;
  worker.require_given_tried();
  if (passed == 0) throw UsageError("--check checked nothing: every selected case was skipped");
  return 0;
}

}  // namespace clbench
