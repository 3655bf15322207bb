#include <fmt/ranges.h>

#include "clbench/files.hpp"
#include "cli/modes.hpp"
#include "output/table.hpp"
#include "support/host_code.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::string description_lines(const Row& row) {
  std::string id = row.workload && !row.workload->id.empty() ? row.workload->id : "no work_id";
  if (!row.outcome.ok()) id = row.outcome.status == Outcome::Status::failed ? "FAILED" : "skipped";
  return wrap(fmt::format("{:<18}{}", id, row.name()), 0) + wrap(row.outcome.message, 18);
}

std::string tunable_lines(const Row& row) {
  std::string text;
  for (const Tunable& tunable : row.tunables.value_or(Tunables()).declared) {
    const std::string value = tunable.value ? fmt::format("={}", *tunable.value) : " (varies)";
    const std::string setting = tunable.file + ":" + tunable.name + value;
    if (!tunable.choices.empty())
      text += wrap(fmt::format("{:<44} of {}", setting, fmt::join(tunable.choices, " ")), 4);
    if (!tunable.passed_over.empty()) {
      text += wrap(fmt::format("{}:{} cannot be set to {}: only whole numbers can be tuned", tunable.file,
                               tunable.name, tunable.passed_over),
                   4);
    }
  }
  if (row.outcome.status == Outcome::Status::failed) text = wrap("FAILED: " + row.outcome.message, 4);
  return text.empty() ? "" : wrap(row.name(), 0) + text;
}

}  // namespace

int describe_benchmarks(Worker& worker, const std::vector<Selected>& selected, bool tunables) {
  std::string elements;
  bool any_lines = false;
  bool failed = false;
  do_each(worker, selected, tunables ? describe_tunables : describe_case,
          [&](const Selected&, const Row& row) {
            const std::string lines = tunables ? tunable_lines(row) : description_lines(row);
            any_lines |= !lines.empty();
            failed |= row.outcome.status == Outcome::Status::failed;
            elements += (elements.empty() ? "" : ",") + to_element(to_description(row));
            if (worker.outputs.format == "console") write_stdout(lines);
          });
  if (worker.outputs.format == "json") {
    worker.context.set("host_id", host_code::id());  // last, since a fixture may load a library
    write_stdout(to_file(worker.context.keys, "cases", elements));
  }
  if (!any_lines) {
    note(
        "no selected benchmark that this device runs has a tunable; a declaration is `#ifndef NAME  // "
        "tunable: 1 2 4`");
  }
  return failed ? 1 : 0;
}

}  // namespace clbench
