// The course of the whole program.
#include <algorithm>
#include <csignal>

#include "clbench/files.hpp"
#include "cli/library.hpp"
#include "cli/modes.hpp"
#include "device/devices.hpp"
#include "measure/registry.hpp"
#include "measure/selection.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

Context apply_extra_flags(const Options& options, const Device* device) {
  Context context;
  for (const auto& flag : registry().flags) {
    std::string key = flag.name;
    std::ranges::replace(key, '-', '_');
    context[key] = flag.apply(options.extra.at(flag.name), device);
  }
  return context;
}

int run_program(const Options& options) {
  library::initialize(options);
  const std::vector<Device> devices = find_devices();
  const bool without_device = options.list_tests && devices.empty() && options.device.empty();
  const Device* device = without_device ? nullptr : &choose_device(devices, options.device);
  if (options.list_devices) {
    list_devices(devices, options.format);
    return 0;
  }

  const Context extra = apply_extra_flags(options, device);
  const std::vector<Case> cases =
      select_cases({device, options.full, options.check, options.sizes}, options.filter);
  if (options.list_tests || device == nullptr) {
    for (const Case& item : cases) write_stdout(item.name + kNameSuffix + "\n");
    return 0;
  }

  if (options.device.empty() && !device->is_gpu()) {
    note(fmt::format("no GPU found; using {}{}", device->is_cpu() ? "the CPU: " : "", device->name));
  }
  Session session(*device, options);
  return options.check ? run_checks(session, cases) : run_benchmarks(session, cases, extra);
}

}  // namespace

int main(int argc, char** argv) {
  // A closed pipe or a file size limit should be an error with a message, not a silent death.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const auto options = parse_options({argv, argv + argc});
    return options ? run_program(*options) : 0;
  } catch (const UsageError& error) {
    note(error.what());
    return 2;
  } catch (const std::exception& error) {
    note(describe(error));
    return 1;
  }
}

}  // namespace clbench
