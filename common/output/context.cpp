#include "output/context.hpp"

#include <random>

#include "support/registry.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

Context::Keys session_keys(const Session& session) {
  const Device& device = session.device;
  const Timing& timing = session.timing;
  const auto if_given = [](auto value) { return value == 0 ? "" : fmt::to_string(value); };
  const auto if_set = [](auto value) { return value ? fmt::to_string(*value) : ""; };
  Context::Keys keys = {
      {"device", device.name},
      {"board", device.board},
      {"model", device.model},
      {"device_id", device.id},
      {"device_type", device.type},
      {"platform", device.platform},
      {"driver", device.driver},
      {"version.opencl", device.version},
      {"cache", timing.cold ? "cold" : "warm"},
      {"flush_size", std::to_string(session.flush.bytes())},
      {"verified", timing.verify ? "true" : "false"},
      {"timing.iterations", if_given(timing.iterations)},
      {"timing.min_time", if_set(timing.min_seconds)},
      {"timing.warmup_time", if_given(timing.warmup_seconds)},
      {"timing.budget", if_set(timing.budget_seconds)},
      {"timing.settle", timing.settle ? "true" : ""},
      {"build_options", session.programs.settings.options},
      {"params", to_string(session.programs.settings.params)},
  };
  if (device.simulated) keys["simulated"] = "true";
  for (const auto& [file, hash] : session.programs.sources.hashes(session.programs.settings.options)) {
    keys["kernel." + file] = hash;
  }
  return keys;
}

Context::Keys program_keys() {
  std::random_device entropy;
  Context::Keys keys = {
      {"clbench_format", "1"},
      {"run_id", fmt::format("{:08x}{:08x}", entropy(), entropy())},
      {"commit", registry().commit},
      {"version.clbench", CLBENCH_VERSION},
      {"version.fmt",
       fmt::format("{}.{}.{}", FMT_VERSION / 10000, FMT_VERSION / 100 % 100, FMT_VERSION % 100)},
      {"version.json", fmt::format("{}.{}.{}", NLOHMANN_JSON_VERSION_MAJOR, NLOHMANN_JSON_VERSION_MINOR,
                                   NLOHMANN_JSON_VERSION_PATCH)},
  };
  for (const auto& [library, version] : registry().versions) keys["version." + library] = version;
  return keys;
}

}  // namespace

Context::Context(const Session* session, Json machine, const std::multimap<std::string, std::string>& given)
    : session(session), user(given.begin(), given.end()), keys(std::move(machine)) {
  for (const auto& [key, value] : given) {
    if (value != user.at(key)) {
      note(fmt::format("--benchmark_context: {} is '{}' already, so '{}' is left out", key, user.at(key),
                       value));
    } else if (keys.contains(key) && !keys[key].is_string()) {
      keep_aside(key);
    } else {
      keys[key] = value;
    }
  }
  for (const auto& [key, value] : program_keys()) set(key, value);
  for (const auto& [key, value] : session == nullptr ? Keys() : session_keys(*session)) set(key, value);
}

void Context::set(const std::string& key, const std::string& value) {
  if (user.contains(key) && keys[key] == user.at(key) && value != user.at(key)) keep_aside(key);
  keys[key] = value;
}

void Context::keep_aside(const std::string& key) {
  std::string place = key;
  while (user.contains(place)) place.insert(0, "user.");
  note(fmt::format("--benchmark_context: the key {} is taken, so yours is kept as {}", key, place));
  keys[place] = user.at(key);
}

void Context::add_family_flags(const Keys& flags) {
  std::string listed;
  for (const auto& [key, value] : flags) {
    if (keys.contains(key) && !user.contains(key)) continue;  // the harness's own keys come first
    set(key, value);
    listed += " " + key;
  }
  set("family_flags", trim(listed));
}

void Context::set_ceilings(const std::map<std::string, Ceiling>& measured) {
  ceilings = measured;
  for (const auto& [name, ceiling] : ceilings) {
    set("ceiling." + name, fmt::to_string(ceiling.value));
    set("ceiling_unit." + name, ceiling.rate.key);
  }
}

}  // namespace clbench
