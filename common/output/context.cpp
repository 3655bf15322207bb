#include "output/context.hpp"

#include <algorithm>
#include <random>

#include "compile/embedded.hpp"
#include "measure/registry.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

void add_device(Context::Keys& keys, const Session& session) {
  const Device& device = session.device;
  const Timing& timing = session.timing;
  const auto if_given = [](auto value) { return value == 0 ? "" : fmt::to_string(value); };
  const auto if_set = [](auto value) { return value ? fmt::to_string(*value) : ""; };
  keys.insert({
      {"device", device.name},
      {"board", device.board},
      {"model", device.model},
      {"device_id", device.id},
      {"device_type", device.type},
      {"platform", device.platform},
      {"driver", device.driver},
      {"version.opencl", trim(device.handle.getInfo<CL_DEVICE_VERSION>())},
      {"cache", timing.cold ? "cold" : "warm"},
      {"flush_size", std::to_string(session.flush.bytes())},
      {"verified", timing.verify ? "true" : "false"},
      {"timing.iterations", if_given(timing.iterations)},
      {"timing.min_time", if_set(timing.min_seconds)},
      {"timing.warmup_time", if_given(timing.warmup_seconds)},
      {"timing.budget", if_set(timing.budget_seconds)},
      {"timing.settle", timing.settle ? "true" : ""},
      {"build_options", session.settings.options},
      {"params", to_string(session.settings.params)},
  });
  for (const auto& [file, hash] : session.sources.hashes(session.settings.options)) {
    keys["kernel." + file] = hash;
  }
}

Context::Keys own_keys(const Context& context) {
  std::random_device entropy;
  Context::Keys keys = {
      {"clbench_format", "1"},
      {"label", context.label},
      {"run_id", fmt::format("{:08x}{:08x}", entropy(), entropy())},
      {"commit", embedded().commit},
      {"timing.repetitions", context.repetitions == 1 ? "" : std::to_string(context.repetitions)},
      {"timing.interleaving", context.interleaved ? "true" : ""},
      {"version.clbench", CLBENCH_VERSION},
      {"version.fmt",
       fmt::format("{}.{}.{}", FMT_VERSION / 10000, FMT_VERSION / 100 % 100, FMT_VERSION % 100)},
      {"version.json", fmt::format("{}.{}.{}", NLOHMANN_JSON_VERSION_MAJOR, NLOHMANN_JSON_VERSION_MINOR,
                                   NLOHMANN_JSON_VERSION_PATCH)},
  };
  if (context.session != nullptr) add_device(keys, *context.session);
  if (!context.host_id.empty()) keys["host_id"] = context.host_id;
  std::string& listed = keys["family_flags"];
  for (const auto& [key, value] : context.family_flags) {
    if (keys.emplace(key, value).second) listed = trim(listed + " " + key);
  }
  for (const auto& [row, values] : context.tuned) keys["tuned." + row] = values;
  for (const auto& [library, version] : registry().versions) keys["version." + library] = version;
  for (const auto& [name, ceiling] : context.ceilings) {
    keys["ceiling." + name] = fmt::to_string(ceiling.value);
    keys["ceiling_unit." + name] = ceiling.rate.key;
  }
  return keys;
}

}  // namespace

Json to_json(const Context& context) {
  const Context::Keys own = own_keys(context);
  Json all = context.machine;
  for (const auto& [key, value] : context.user) {
    const auto ours = own.find(key);
    const bool taken = ours == own.end() ? all.contains(key) && !all[key].is_string() : ours->second != value;
    std::string place = key;
    while (taken && (place == key || context.user.contains(place))) place.insert(0, "user.");
    if (taken)
      note(fmt::format("--benchmark_context: the key {} is taken, so yours is kept as {}", key, place));
    all[place] = value;
  }
  for (const auto& [key, value] : own) all[key] = value;
  return all;
}

}  // namespace clbench
