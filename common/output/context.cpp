#include "output/context.hpp"

#include <random>

#include <nlohmann/json.hpp>

#include "measure/registry.hpp"
#include "support/text.hpp"

namespace clbench {

Context describe_run(const Session& session, const Ceilings& ceilings, const Context& extra) {
  const Device& device = session.device;
  const Options& options = session.options;
  std::random_device entropy;
  Context context = {
      {"clbench_format", "1"},
      {"device", device.name},
      {"device_id", device.id},
      {"device_type", device.type},
      {"platform", device.platform},
      {"driver", device.driver},
      {"label", options.label},
      {"run_id", fmt::format("{:08x}{:08x}", entropy(), entropy())},
      {"commit", registry().commit},
      {"cache", options.cache},
      {"flush_size", std::to_string(session.flush.bytes())},
      {"verified", options.verify ? "true" : "false"},
      {"build_options", options.build_options},
      {"version.clbench", CLBENCH_VERSION},
      {"version.benchmark", CLBENCH_BENCHMARK_VERSION},
      {"version.fmt",
       fmt::format("{}.{}.{}", FMT_VERSION / 10000, FMT_VERSION / 100 % 100, FMT_VERSION % 100)},
      {"version.json", fmt::format("{}.{}.{}", NLOHMANN_JSON_VERSION_MAJOR, NLOHMANN_JSON_VERSION_MINOR,
                                   NLOHMANN_JSON_VERSION_PATCH)},
      {"version.opencl", trim(device.handle.getInfo<CL_DEVICE_VERSION>())},
  };
  context.insert(extra.begin(), extra.end());
  for (const auto& [library, version] : registry().versions) context["version." + library] = version;
  for (const auto& [name, rate] : ceilings.rates) context["ceiling." + name] = fmt::format("{}", rate);
  for (const auto& [file, source] : session.sources.files()) context["kernel." + file] = hash_text(source);
  return context;
}

}  // namespace clbench
