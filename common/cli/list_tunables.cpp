#include <fmt/ranges.h>

#include "clbench/files.hpp"
#include "cli/modes.hpp"
#include "compile/tunables.hpp"
#include "measure/instance.hpp"
#include "measure/outcome.hpp"
#include "output/table.hpp"
#include "support/text.hpp"
#include "support/watchdog.hpp"

namespace clbench {
namespace {

Json tunable_json(const Tunable& tunable) {
  Json json = {{"file", tunable.file}, {"name", tunable.name}, {"choices", tunable.choices}};
  if (tunable.value) json["value"] = *tunable.value;
  json["given"] = tunable.given;
  return json;
}

std::string tunable_lines(const Json& row) {
  std::string text;
  for (const Json& tunable : row["tunables"]) {
    const std::string setting =
        fmt::format("{}:{}{}", tunable["file"].get<std::string>(), tunable["name"].get<std::string>(),
                    tunable.contains("value") ? "=" + tunable["value"].dump() : " (varies)");
    text += wrap(fmt::format("{:<44} of {}", setting,
                             fmt::join(tunable["choices"].get<std::vector<long long>>(), " ")),
                 4);
  }
  if (row.contains("error_message")) text = wrap("FAILED: " + row["error_message"].get<std::string>(), 4);
  return text.empty() ? "" : wrap(row["name"], 0) + text;
}

}  // namespace

Json describe_tunables(Session& session, const Selected& one) {
  Row row{.run_name = one.name};
  Json tunables = Json::array();
  Json sources = Json::object();
  const auto describe = [&](const Case& item) {
    row = Row::of(item);
    if (row.identity->role == Case::Role::ceiling) return;  // no parameter reaches it
    row.outcome = attempt(session, [&] {
      const Instance instance(session, item, Instance::Purpose::describe);
      row.workload = instance.workload();
      for (const Tunable& tunable : tunables_of(instance.programs(), session.queue)) {
        tunables.push_back(tunable_json(tunable));
      }
      for (const std::string& file : row.workload->kernel_files) {
        sources[file] = source_hash(session.sources, file);
      }
    });
  };
  if (one.item) library::visit(one, describe);
  Json json = to_description(row);
  json["name"] = one.name;
  json["tunables"] = tunables;
  json["sources"] = sources;
  return json;
}

int list_tunables(Session& session, const std::vector<Selected>& selected, const Tuning& tuning,
                  const Context& context, const std::string& format) {
  Progress progress(selected.size());
  const watchdog::Guard guard(
      {nullptr, [&](const std::string& cause) { note(progress.activity() + ": " + cause); }});
  std::string elements;
  bool any = false;
  bool failed = false;
  for (const Selected& one : selected) {
    progress.show(one.name);
    session.programs.use(tuning.for_row(one));
    const Json row = describe_tunables(session, one);
    progress.count_done();
    Progress::erase();
    any |= !row["tunables"].empty();
    failed |= row.contains("error_occurred");
    elements += (elements.empty() ? "" : ",") + to_element(row);
    if (format == "console") write_stdout(tunable_lines(row));
  }
  if (format == "json") write_stdout(to_file(to_json(context), "cases", elements));
  if (!any && !failed) {
    note(
        "no selected benchmark that this device runs has a tunable; a declaration is `#ifndef NAME  // "
        "tunable: 1 2 4`");
  }
  return failed ? 1 : 0;
}

}  // namespace clbench
