// The course of the whole program.
#include <algorithm>
#include <csignal>

#include "cases/case_files.hpp"
#include "clbench/files.hpp"
#include "cli/modes.hpp"
#include "cli/options.hpp"
#include "device/devices.hpp"
#include "measure/selection.hpp"
#include "measure/simulator.hpp"
#include "support/errors.hpp"
#include "support/registry.hpp"
#include "support/text.hpp"
#include "worker/build_ahead.hpp"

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

Context make_context(const Session* session, const Tuning& tuning, const Context::Keys& family_flags,
                     const Options& options) {
  auto user = options.context;
  user.merge(library::custom_context());
  Context context(session, library::machine_context(), user);
  const library::Settings& settings = options.library;
  context.set("label", options.label);
  context.set("timing.repetitions", settings.repetitions == 1 ? "" : std::to_string(settings.repetitions));
  context.set("timing.interleaving", settings.interleaved ? "true" : "");
  for (const auto& [row, values] : tuning.as_text()) context.set("tuned." + row, values);
  context.add_family_flags(family_flags);
  return context;
}

int run_mode(Session* session, Channel* channel, const std::vector<Selected>& selected,
             const Context::Keys& family_flags, const Options& options) {
  const Tuning tuning = session == nullptr ? Tuning() : Tuning(options.params, *session);
  const auto tuned = options.request.check ? tuning.for_checks(selected) : tuning.for_rows(selected);
  if (is_helper()) {
    build_share(*session, tuned);
    // The protocol may ask for these too.
    build_share(*session, tuning.for_checks(family_cases({.device = &session->device, .check = true})));
    return 0;
  }
  tuning.note_if_idle(tuned);
  Worker worker{.session = session,
                .channel = channel,
                .context = make_context(session, tuning, family_flags, options),
                .outputs = options.outputs,
                .repetitions = options.library.repetitions,
                .with_ceilings = options.ceilings && options.simulate.empty(),
                .sizes_given = !options.request.sizes.empty()};
  if (channel != nullptr) {
    worker.outputs.format.clear();
    answer_requests(worker, selected, tuning);
    return 0;
  }
  expect_rows(tuned);
  if (options.request.check) return run_checks(worker, tuned);
  if (options.describe || options.list_tunables)
    return describe_benchmarks(worker, tuned, options.list_tunables);
  if (!time_each(worker, tuned, false)) return 1;
  worker.require_given_tried();
  return 0;
}

void require_only_cases(const std::vector<Selected>& selected) {
  const Selected* ordinary = first_ordinary(selected);
  if (ordinary == nullptr) return;
  throw UsageError(fmt::format(
      "--simulate: {} is an ordinary benchmark, which times itself. Leave it out with --benchmark_filter",
      ordinary->name));
}

Timing simulated_timing(const Options& options, const Device& real) {
  return {.timeout_seconds = options.timing.timeout_seconds,
          .cold = options.timing.cold,
          .flush_bytes = 0,
          .verify = options.timing.verify,
          .simulator = std::make_shared<Simulator>(options.simulate, real)};
}

int run_program(const Options& options, Channel* channel) {
  library::initialize(options.library);
  const std::vector<Device> devices = find_devices();
  if (channel != nullptr) say_hello(*channel, devices);
  // Lists and ordinary benchmarks need no device.
  const bool needs_device = options.list_devices || !options.device.empty();
  Plan::Request request = options.request;
  if (needs_device || !devices.empty()) request.device = &choose_device(devices, options.device);
  if (options.list_devices) {
    list_devices(devices, options.outputs.format);
    return 0;
  }

  const Context::Keys family_flags = apply_extra_flags(options, request.device);
  BuildSettings build = options.build;
  if (!options.cases.empty()) build.cases = add_case_files(options.cases);
  const std::vector<Selected> selected = select_benchmarks(
      request, options.filter, options.cases.empty() ? library::registered() : std::vector<Selected>());
  // The tools add this flag when they start a worker, so that a program which is none ends at once.
  if (options.list_tests && channel == nullptr && !is_helper()) {
    for (const Selected& one : selected) write_stdout(one.name + "\n");
    return 0;
  }
  const bool has_cases =
      std::ranges::any_of(selected, [](const Selected& one) { return one.item.has_value(); });
  const bool needs_session = has_cases || request.check || options.list_tunables;
  if (!options.simulate.empty()) require_only_cases(selected);
  if (devices.empty() && !needs_session) return run_mode(nullptr, channel, selected, family_flags, options);

  std::string remark;
  const Device& device = choose_device(devices, options.device, &remark);
  if (has_cases && !remark.empty() && options.simulate.empty()) note(remark);
  const Timing timing = options.simulate.empty() ? options.timing : simulated_timing(options, device);
  Session session(timing.simulator ? timing.simulator->device() : device, build, timing);
  const int status = run_mode(&session, channel, selected, family_flags, options);
  if (channel != nullptr) return status;  // it may have been asked for only a few of its cases
  session.programs.sources.require_used();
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
    const auto channel = Channel::inherited();
    const auto options = parse_options({argv, argv + argc});
    const int status = options ? run_program(*options, channel.get()) : 0;
    library::shut_down();
    return status;
  } catch (const UsageError& error) {
    note(error.what());
    return 2;
  } catch (const std::exception& error) {
    note(message_of(error));
    return 1;
  }
}

}  // namespace clbench
