#include <fmt/ranges.h>

#include "output/formats.hpp"

namespace clbench {
namespace {

void add_if_any(Json& json, const char* key, const std::string& text) {
  if (!text.empty()) json[key] = text;
}

void add_position(Json& json, const Row& row) {
  const Position& position = row.position;
  json["family_index"] = position.family_index;
  json["per_family_instance_index"] = position.instance_index;
  json["run_name"] = row.run_name;
  json["run_type"] = row.is_aggregate() ? "aggregate" : "iteration";
  json["repetitions"] = position.repetitions;
  if (!row.is_aggregate()) json["repetition_index"] = position.repetition_index;
  json["threads"] = position.threads;
  if (!row.is_aggregate()) return;
  json["aggregate_name"] = position.aggregate;
  json["aggregate_unit"] = position.relative ? "percentage" : "time";
}

void add_times(Json& json, const Row& row) {
  if (row.position.rms) {
    json["rms"] = row.cpu_ns;
    return;
  }
  if (row.position.big_o.empty()) {
    json["iterations"] = row.iterations;
    json["real_time"] = row.in_unit(row.real_ns);
    json["cpu_time"] = row.in_unit(row.cpu_ns);
  } else {
    json["cpu_coefficient"] = row.in_unit(row.cpu_ns);
    json["real_coefficient"] = row.in_unit(row.real_ns);
    json["big_o"] = row.position.big_o;
  }
  json["time_unit"] = row.time_unit;
}

void add_case(Json& json, const Case& item) {
  constexpr std::array kRoles = {"kernel", "library", "vendor", "ceiling"};
  json["family"] = item.family;
  add_if_any(json, "variant", item.variant);
  json["axes"] = Json::object();
  for (const Case::Axis& axis : item.axes) {
    std::visit([&](const auto& value) { json["axes"][axis.name] = value; }, axis.value);
  }
  json["role"] = kRoles.at(static_cast<size_t>(item.role));
  add_if_any(json, "algorithm", item.algorithm);
  add_if_any(json, "ceiling", item.ceiling);
  add_if_any(json, "defines_ceiling", item.defines_ceiling);
  if (item.emulated) json["emulated"] = true;
  add_if_any(json, "case_file", item.file);
}

void add_workload(Json& json, const Workload& load) {
  for (const Rate& rate : kRates) {
    if (load.work.*rate.amount > 0) json[rate.amount_key] = load.work.*rate.amount;
  }
  add_if_any(json, "item_name", load.item_name);
  if (load.work.in_registers) json["in_registers"] = true;
  if (const auto rates = rates_of(load.work); !rates.empty()) json["headline"] = rates.front().key;
  json["cache"] = load.cold ? "cold" : "warm";
  json["host_dependent"] = load.host_dependent;
  add_if_any(json, "work_id", load.id);
  add_if_any(json, "result_id", load.result_id);
  if (!load.written.empty()) json["written"] = load.written;
  json["kernels"] = fmt::to_string(fmt::join(load.kernel_files, " "));
  add_if_any(json, "vendor_instructions", fmt::to_string(fmt::join(load.vendor_instructions, " ")));
}

void add_facts(Json& json, const Row& row) {
  if (!row.outcome.ok()) {
    const bool skipped = row.outcome.status == Outcome::Status::skipped;
    json[skipped ? "skipped" : "error_occurred"] = true;
    json[skipped ? "skip_message" : "error_message"] = row.outcome.message;
    if (row.outcome.excess == Outcome::Excess::length) json["too_long"] = true;
  }
  add_if_any(json, "label", row.label);
  add_if_any(json, "warning", fmt::to_string(fmt::join(row.warnings, "; ")));
  if (!row.warnings.empty()) json["timing_warning"] = row.timing_warning;
  if (row.item) add_case(json, *row.item);
  if (row.workload) add_workload(json, *row.workload);
}

void add_tunables(Json& json, const Tunables& tunables) {
  json["tunables"] = Json::array();
  for (const Tunable& tunable : tunables.declared) {
    Json entry = {{"file", tunable.file}, {"name", tunable.name}, {"choices", tunable.choices}};
    if (tunable.value) entry["value"] = *tunable.value;
    entry["given"] = tunable.given;
    add_if_any(entry, "passed_over", tunable.passed_over);
    json["tunables"].push_back(entry);
  }
  json["sources"] = tunables.sources;
  json["checks"] = tunables.checks;
}

Json command_json(const CommandTime& command) {
  Json json = {{"name", command.name}, {"count", command.count}, {"time_ns", command.time_ns}};
  if (!command.code) return json;
  const Kernel::Code& code = *command.code;
  json["global"] = command.global;
  if (!command.local.empty()) json["local"] = command.local;
  if (!code.hash.empty() || !code.options.empty()) json["options"] = code.options;
  add_if_any(json, "code", code.hash);
  json["local_bytes"] = code.local_bytes;
  json["private_bytes"] = code.private_bytes;
  if (code.registers) json["registers"] = *code.registers;
  if (code.spill_bytes) json["spill_bytes"] = *code.spill_bytes;
  return json;
}

}  // namespace

Json to_json(const Row& row) {
  Json json = {{"name", row.name()}};
  add_position(json, row);
  add_times(json, row);
  for (const auto& [key, value] : row.figures) json[key] = value;
  add_facts(json, row);
  add_if_any(json, "clock", row.clock);
  add_if_any(json, "bound", row.bound);
  if (row.throttle) json["throttle"] = *row.throttle;
  add_if_any(json, "remark", row.remark);
  if (row.verified) json["verified"] = *row.verified;
  if (!row.quantiles_ns.empty()) json["quantiles_ns"] = row.quantiles_ns;
  for (const CommandTime& command : row.commands) json["commands"].push_back(command_json(command));
  for (const auto& [name, counter] : row.counters) {
    json[json.contains(name) ? "counter." + name : name] = counter.value;
  }
  return json;
}

Json to_description(const Row& row) {
  Json json = {{"name", row.name()}};
  add_facts(json, row);
  if (row.workload) json["memory_share"] = row.workload->memory_share;
  if (row.tunables) add_tunables(json, *row.tunables);
  return json;
}

Json to_json(const std::vector<Device>& devices) {
  Json list = Json::array();
  for (const Device& device : devices) {
    list.push_back({{"index", device.index},
                    {"name", device.name},
                    {"board", device.board},
                    {"model", device.model},
                    {"type", device.type},
                    {"platform", device.platform},
                    {"driver", device.driver},
                    {"device_id", device.id},
                    {"memory", device.memory},
                    {"cache", device.cache},
                    {"local_memory", device.local_memory},
                    {"fp64", device.fp64},
                    {"fp16", device.fp16},
                    {"compute_units", device.compute_units},
                    {"clock_mhz", device.clock_mhz},
                    {"images", device.images},
                    {"timer_resolution_ns", device.timer_resolution},
                    {"unified_memory", device.unified_memory}});
  }
  return list;
}

std::string to_element(const Json& object) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : object.items())
    lines.push_back(to_text(key, -1) + ": " + to_text(value, -1));
  return fmt::format("\n    {{\n      {}\n    }}", fmt::join(lines, ",\n      "));
}

std::string to_file(const Json& context, const char* list_name, const std::string& elements) {
  std::string head = to_text({{"context", context}}, 2);
  head.resize(head.rfind('\n'));
  return fmt::format("{},\n  \"{}\": [{}\n  ]\n}}\n", head, list_name, elements);
}

}  // namespace clbench
