#include "cli/modes.hpp"

#include <map>

#include <fmt/ranges.h>

#include "clbench/files.hpp"
#include "output/formats.hpp"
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

void list_devices(const std::vector<Device>& devices, const std::string& format) {
  const auto answer = [](bool has) { return has ? "yes" : "no"; };
  std::string text;
  for (const Device& device : devices) {
    const std::string chip = device.board == device.name ? "" : ", " + device.name;
    const char* kind = device.is_gpu() && device.unified_memory ? "integrated " : "";
    text += fmt::format("{:<5}{} ({}{}{})\n     {}, driver {}\n", device.index, device.board, kind,
                        device.type, chip, device.platform, device.driver);
    text +=
        fmt::format("     {} compute units, {} MHz, images {}, timer resolution {} ns\n",
                    device.compute_units, device.clock_mhz, answer(device.images), device.timer_resolution);
    text += fmt::format("     memory {}, cache {}, local memory {}, fp64 {}, fp16 {}\n",
                        format_bytes(device.memory), format_bytes(device.cache),
                        format_bytes(device.local_memory), answer(device.fp64), answer(device.fp16));
  }
  write_stdout(format == "json" ? to_text(to_json(devices), 2) + "\n" : text);
}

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
