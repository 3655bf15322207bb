// The course of the whole program.
#include <algorithm>
#include <csignal>

#include "clbench/files.hpp"
#include "cli/build_ahead.hpp"
#include "cli/modes.hpp"
#include "device/devices.hpp"
#include "measure/registry.hpp"
#include "measure/selection.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

Context::Keys apply_extra_flags(const Options& options, const Device* device) {
  Context::Keys keys;
  for (const auto& flag : registry().flags) {
    std::string key = flag.name;
    std::ranges::replace(key, '-', '_');
    keys[key] = flag.apply(options.extra.at(flag.name), device);
  }
  return keys;
}

int run_mode(Session* session, const std::vector<Selected>& selected, Context context,
             const Options& options) {
  const Tuning tuning = session == nullptr ? Tuning() : Tuning(options.params, *session);
  if (session != nullptr && build_ahead(*session, selected, tuning, options)) return 0;
  tuning.note_if_idle(selected, options.request.check);
  if (options.request.check) return run_checks(*session, selected, tuning);
  context.tuned = tuning.as_text();
  context.session = session;
  context.label = options.label;
  context.repetitions = options.library.repetitions;
  context.interleaved = options.library.interleaved;
  context.user = options.context;
  for (const auto& [key, value] : library::custom_context()) add_context(context.user, key, value);
  context.machine = library::machine_context();
  if (options.serve) return serve(*session, selected, tuning, context, *options.serve);
  if (options.list_tunables)
    return list_tunables(*session, selected, tuning, context, options.outputs.format);
  if (options.describe)
    return describe_benchmarks(session, selected, tuning, context, options.outputs.format);
  return run_benchmarks(session, selected, tuning, context, options);
}

int run_program(const Options& options) {
  library::initialize(options.library);
  const std::vector<Device> devices = find_devices();
  // Lists and ordinary benchmarks need no device.
  const bool needs_device = options.list_devices || !options.device.empty();
  Plan::Request request = options.request;
  if (needs_device || !devices.empty()) request.device = &choose_device(devices, options.device);
  if (options.list_devices) {
    list_devices(devices, options.outputs.format);
    return 0;
  }

  const Context context{.family_flags = apply_extra_flags(options, request.device)};
  const std::vector<Selected> selected = select_benchmarks(request, options.filter, library::registered());
  if (options.list_tests) {
    for (const Selected& one : selected) write_stdout(one.name + "\n");
    return 0;
  }
  const bool has_cases =
      std::ranges::any_of(selected, [](const Selected& one) { return one.item.has_value(); });
  const bool needs_session = has_cases || request.check || options.list_tunables || options.serve;
  if (devices.empty() && !needs_session) return run_mode(nullptr, selected, context, options);

  std::string remark;
  const Device& device = choose_device(devices, options.device, &remark);
  if (has_cases && !remark.empty()) note(remark);
  Session session(device, options.build, options.timing);
  const int status = run_mode(&session, selected, context, options);
  session.sources.require_used();
  if (const Params& unused = session.programs.unused_params(); !unused.empty()) {
    note(fmt::format("--param: {} reached none of the selected benchmarks", to_string(unused)));
  }
  return status;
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
