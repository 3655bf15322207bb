#include "clbench/files.hpp"
#include "cli/modes.hpp"
#include "measure/instance.hpp"
#include "measure/outcome.hpp"
#include "output/table.hpp"
#include "support/host_code.hpp"
#include "support/text.hpp"
#include "support/watchdog.hpp"

namespace clbench {
namespace {

Row describe_case(Session& session, const Case& item) {
  Row row = Row::of(item);
  row.outcome = attempt(session, [&] {
    const Instance instance(session, item, Instance::Purpose::describe);
    row.workload = instance.workload();
    row.label = instance.label();
  });
  return row;
}

std::string line_of(const Row& row) {
  std::string id = row.workload && !row.workload->id.empty() ? row.workload->id : "no work_id";
  if (!row.outcome.ok()) id = row.outcome.status == Outcome::Status::failed ? "FAILED" : "skipped";
  return wrap(fmt::format("{:<18}{}", id, row.name()), 0) + wrap(row.outcome.message, 18);
}

}  // namespace

int describe_benchmarks(Session* session, const std::vector<Selected>& selected, const Tuning& tuning,
                        Context context, const std::string& format) {
  Progress progress(selected.size());
  const watchdog::Guard guard(
      {nullptr, [&](const std::string& cause) { note(progress.activity() + ": " + cause); }});
  std::string elements;
  bool failed = false;
  for (const Selected& one : selected) {
    progress.show(one.name);
    Row row{.run_name = one.name};
    if (one.item) session->programs.use(tuning.for_row(one));
    if (one.item) library::visit(one, [&](const Case& item) { row = describe_case(*session, item); });
    progress.count_done();
    Progress::erase();
    failed |= row.outcome.status == Outcome::Status::failed;
    elements += (elements.empty() ? "" : ",") + to_element(to_description(row));
    if (format == "console") write_stdout(line_of(row));
  }
  if (format == "json") {
    context.host_id = host_code::id();  // last, since a fixture may load a library
    write_stdout(to_file(to_json(context), "cases", elements));
  }
  return failed ? 1 : 0;
}

}  // namespace clbench
