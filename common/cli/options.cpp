#include "cli/options.hpp"

#include <algorithm>
#include <cerrno>
#include <sstream>

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "clbench/files.hpp"
#include "support/registry.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

const Version kCli11Version("cli11", CLI11_VERSION);

constexpr size_t kMostRuns = 100'000'000;

constexpr const char* kFooter = R"(Google Benchmark's other flags work too:
  --benchmark_report_aggregates_only, --benchmark_display_aggregates_only, --v=LEVEL
Each --benchmark_ flag can also come from the environment, as BENCHMARK_FILTER and so on.

Exit status: 0 everything ran or was skipped as unsupported; 1 a wrong result or a device failure;
2 bad usage, no device, a filter that matches nothing, a --check that checked nothing, a value that every
benchmark it reaches refuses, or output that cannot be written.)";

// One line for each flag, in the form in which the docs write it.
class Help final : public CLI::Formatter {
 public:
  Help() { column_width(44); }

  // CLI11 would write a flag's opposite as --no-flag{false}.
  std::string make_option_name(const CLI::Option* option, bool /*is_positional*/) const override {
    std::vector<std::string> names;
    for (const std::string& name : option->get_snames()) names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    return fmt::to_string(fmt::join(names, ","));
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_expected_max() == 0 ? "" : "=" + option->get_type_name();
  }
};

// Declares flags that each hand their text to a function.
class Flags {
 public:
  using Take = std::function<void(const std::string& flag, const std::string& text)>;

  explicit Flags(CLI::App& app) : app_(app) {}

  void group(const char* name) { group_ = name; }

  /// A name that starts with ! turns the target off.
  void toggle(const std::string& flag, bool& target, const char* help) {
    finish(flag, app_.add_flag(flag, target, help));
  }

  CLI::Option* value(const std::string& flag, const std::string& kind, const std::string& help, Take take) {
    const auto call = [flag, take = std::move(take)](const std::string& text) { take(flag, text); };
    return finish(flag, app_.add_option_function<std::string>(flag, call, help)->type_name(kind));
  }

  /// Every use of the flag counts, where otherwise the last one does.
  void each(const std::string& flag, const std::string& kind, const char* help, Take take) {
    const auto call = [flag, take = std::move(take)](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) take(flag, text);
    };
    auto* option = app_.add_option_function<std::vector<std::string>>(flag, call, help);
    option->type_name(kind)->group(group_)->allow_extra_args(false);
  }

  void text(const std::string& flag, const std::string& kind, std::string& target, const std::string& help) {
    value(flag, kind, help, [&target](auto, auto text) { target = text; });
  }

  template <class Seconds>
  void seconds(const std::string& flag, Seconds& target, const char* help) {
    value(flag, "SECONDS", help, [&target](auto name, auto text) { target = parse_seconds(name, text); });
  }

  void choice(const std::string& flag, const std::string& choices, std::string& target, const char* help) {
    value(flag, choices, help,
          [&target, choices](auto name, auto text) { target = parse_choice(name, text, choices); });
  }

 private:
  CLI::Option* finish(const std::string& flag, CLI::Option* option) {
    // Google Benchmark's flags can come from the environment: BENCHMARK_FILTER and so on.
    if (flag.starts_with("--benchmark_")) {
      std::string variable = flag.substr(2);
      std::ranges::transform(variable, variable.begin(), ::toupper);
      option->envname(variable);
    }
    return option->group(group_)->take_last();
  }

  CLI::App& app_;
  std::string group_;
};

// A file of options may spread them over lines, and have comment lines that start with #.
std::string options_in_file(const std::string& path) {
  constexpr size_t kMostBytes = size_t{64} << 10U;
  std::istringstream lines(read_text(path, kMostBytes));
  std::string joined;
  for (std::string line; std::getline(lines, line);) {
    line = trim(line);
    if (!line.empty() && line[0] != '#') joined += line + " ";
  }
  return joined;
}

void declare_selection(Flags& flags, Options& options) {
  flags.group("What to run");
  flags.toggle("--list-devices", options.list_devices, "List every platform and device");
  flags.text("--device", "SPEC", options.device,
             "gpu, cpu, PLATFORM:DEVICE, or words of a device, board or platform");
  flags.text("--benchmark_filter", "REGEX", options.filter, "Run the names that match; -REGEX for the rest");
  flags.value("--cases", "PATH", "Run a case file, or those in a folder, in place of the families",
              [&](auto flag, auto path) {
                if (path.empty()) throw UsageError(flag + ": the path is empty");
                options.cases = path;
              });
  flags.toggle("--benchmark_list_tests", options.list_tests, "List the selected names");
  flags.value("--size", "N,RxC,MxNxK", "Shapes to run in place of the default ones",
              [&](auto flag, auto text) { options.request.sizes = parse_shapes(flag, text); });
  flags.toggle("--full", options.request.full, "Run the whole sweep");
  flags.toggle("--check", options.request.check, "No timing: verify on small, awkward shapes");
  flags.toggle("--describe", options.describe, "No runs: give each benchmark's work_id, and more in JSON");
  flags.toggle("!--no-verify", options.timing.verify, "Skip verification; the rows record that");
  flags.toggle("!--no-ceilings", options.ceilings, "Measure no ceilings, and give no percent of peak");
}

void declare_timing(Flags& flags, Options& options) {
  Timing& timing = options.timing;
  flags.group("Timing");
  flags.value("--simulate", "DEVICE",
              "Estimate the times of a recorded GPU, such as h100, or of a result file",
              [&](auto flag, auto text) {
                if (text.empty())
                  throw UsageError(flag + ": name a recorded GPU, such as h100, or a result file");
                options.simulate = text;
              });
  flags.value("--iterations", "N", "A fixed number of timed runs",
              [&](auto flag, auto text) { timing.iterations = parse_count(flag, text, kMostRuns); });
  flags.value("--benchmark_min_time", "SECONDS|Nx", "Device time to collect for a row, or a number of runs",
              [&](const std::string& flag, const std::string& text) {
                if (text.ends_with('x')) {
                  options.library.min_iterations =
                      parse_count(flag, text.substr(0, text.size() - 1), kMostRuns);
                } else {
                  timing.min_seconds = parse_seconds(flag, text);
                }
              });
  flags.seconds("--benchmark_min_warmup_time", timing.warmup_seconds, "Untimed runs ahead of each row");
  flags.value("--benchmark_repetitions", "N", "Measure each row N times", [&](auto flag, auto text) {
    options.library.repetitions = parse_count(flag, text, kMostRuns);
  });
  flags.toggle("--benchmark_enable_random_interleaving", options.library.interleaved,
               "Shuffle the repetitions of all rows");
  flags.toggle("--settle,!--no-settle", timing.settle, "Wait for a GPU's throttling to settle (the default)");
  flags.seconds("--budget", timing.budget_seconds, "Wall time for a row's timed runs (default 0.5)");
  flags.seconds("--timeout", timing.timeout_seconds, "Give up on a run after this (default 120; 0: never)");
  flags.value("--cache", "cold|warm", "Cache state for bandwidth benchmarks (default cold)",
              [&](auto flag, auto text) { timing.cold = parse_choice(flag, text, "cold|warm") == "cold"; });
  flags.value("--flush-size", "BYTES", "How much a cold run reads first to evict the cache",
              [&](auto flag, auto text) { timing.flush_bytes = parse_bytes(flag, text); });
}

void declare_kernels(Flags& flags, Options& options) {
  BuildSettings& build = options.build;
  const auto append = [&](const std::string& text) { build.options = trim(build.options + " " + text); };
  flags.group("Kernels");
  flags.each("--param", "FILE:NAME=VALUE", "Set a tunable, such as transpose/tiled.cl:TILE_X=64",
             [&](auto flag, auto text) { parse_param(flag, text, build.params); });
  flags.text("--params", "PATH", options.params, "Tuned values, from a file or folder of clbench-track tune");
  flags.toggle("--list-tunables", options.list_tunables, "List the tunables of the selected benchmarks");
  flags.value("--build-options-file", "FILE", "Extra compiler options, from a file",
              [=](auto, auto path) { append(options_in_file(path)); });
  flags.value("--build-options", "TEXT", "Extra compiler options", [=](auto, auto text) { append(text); })
      ->join(' ');
  flags.text("--kernel-dir", "DIR", build.kernel_dir,
             "Files here replace the embedded kernels, or add to them");
  flags.text("--dump-binaries", "DIR", build.dump_binaries, "Save the compiled programs");
  flags.text("--load-binaries", "DIR", build.load_binaries, "Run from saved programs, without compiling");
  for (const auto& flag : registry().flags) {
    flags.text("--" + flag.name, flag.value_name, options.extra[flag.name], flag.help);
  }
}

void parse_context(const std::string& flag, const std::string& text, Options& options) {
  for (const std::string& pair : text.empty() ? std::vector<std::string>() : split(text, ',')) {
    const size_t equals = pair.find('=');
    if (equals == std::string::npos) throw UsageError(fmt::format("{}: '{}' is not KEY=VALUE", flag, pair));
    options.context.emplace(pair.substr(0, equals), pair.substr(equals + 1));
  }
}

void declare_output(Flags& flags, Options& options) {
  Outputs& outputs = options.outputs;
  flags.group("Output");
  flags.text("--label", "TEXT", options.label, "A name for this process in comparisons and reports");
  flags.each("--benchmark_context", "KEY=VALUE,...", "Add to the result's context",
             [&](auto flag, auto text) { parse_context(flag, text, options); });
  flags.choice("--benchmark_format", "console|json|csv", outputs.format, "What stdout shows");
  flags.text("--benchmark_out", "FILE", outputs.file, "Also write the results to a file");
  flags.choice("--benchmark_out_format", "json|console|csv", outputs.file_format, "That file's format");
  flags.choice("--benchmark_time_unit", "ns|us|ms|s", options.library.time_unit, "The unit of every time");
  flags.text("--benchmark_color", "auto|true|false", outputs.color, "Colour in the table");
  flags.toggle("--benchmark_counters_tabular", outputs.tabular, "Columns for the benchmarks' own counters");
  flags.text("--trace", "FILE", outputs.trace, "Write a Chrome/Perfetto trace of one run of each row");
  flags.group("");  // hidden
  flags.value("--benchmark_perf_counters", "NAMES", "", [](const std::string& flag, const std::string& text) {
    if (!text.empty())
      throw UsageError(flag + " is not supported: it counts the host's events, not the device's");
  });
}

// Ordinary benchmarks take their timing from the library's flags, and ours from those or from clbench's own.
void share_timing(Options& options, bool dry_run) {
  options.library.min_seconds = options.timing.min_seconds;
  options.library.warmup_seconds = options.timing.warmup_seconds;
  if (options.timing.iterations == 0) options.timing.iterations = options.library.min_iterations;
  if (!dry_run) return;
  options.timing.iterations = options.library.repetitions = 1;
  options.timing.settle = false;
  options.library.min_iterations = 0;
  options.library.min_seconds = options.library.warmup_seconds = options.timing.warmup_seconds = 0;
}

// Our flags take `_` for `-`. An empty value (--label=) is split off, or CLI11 would take the next word.
std::vector<std::string> normalise(const std::vector<std::string>& arguments) {
  std::vector<std::string> words;
  for (std::string word : arguments) {
    const size_t name_end = std::min(word.find('='), word.size());
    if (word.starts_with("--") && !word.starts_with("--benchmark_")) {
      std::replace(word.begin(), word.begin() + static_cast<std::ptrdiff_t>(name_end), '_', '-');
    }
    const bool empty_value = word.starts_with("--") && name_end + 1 == word.size();
    words.push_back(empty_value ? word.substr(0, name_end) : word);
    if (empty_value) words.emplace_back();
  }
  return words;
}

bool same_file(const std::string& one, const std::string& other) {
  if (one.empty() || other.empty()) return false;
  std::error_code error;
  const auto resolve = [&](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  };
  return one == other || (resolve(one) == resolve(other) && !error);
}

void reject_conflicts(const Options& options) {
  const auto conflict = [](bool both, const char* message) {
    if (both) throw UsageError(message);
  };
  const Outputs& outputs = options.outputs;
  const bool check = options.request.check;
  const bool simulate = !options.simulate.empty();
  const bool has_files = !outputs.file.empty() || !outputs.trace.empty();
  conflict(check && !options.timing.verify, "--check and --no-verify contradict each other");
  conflict(check && (has_files || outputs.format != "console"),
           "--check times nothing, so it has no results for --benchmark_out, --benchmark_format or --trace");
  conflict(check && options.describe, "give --check or --describe, not both");
  conflict(options.describe && (has_files || outputs.format == "csv"),
           "--describe writes only to stdout, as a list or with --benchmark_format=json");
  conflict(options.list_tunables && (check || options.describe),
           "give only one of --check, --describe and --list-tunables");
  conflict(options.list_tunables && (has_files || outputs.format == "csv"),
           "--list-tunables writes no files, and no CSV");
  conflict(options.list_tunables && !options.build.load_binaries.empty(),
           "tunables are read from the kernels' source, so leave out --load-binaries");
  conflict(!options.build.dump_binaries.empty() && !options.build.load_binaries.empty(),
           "give --dump-binaries or --load-binaries, not both");
  conflict(simulate && !outputs.trace.empty(), "--trace shows real runs, so it cannot go with --simulate");
  conflict(simulate && !options.build.load_binaries.empty(),
           "--simulate needs source, so it cannot go with --load-binaries");
  conflict(same_file(outputs.file, outputs.trace), "--benchmark_out and --trace name the same file");
}

}  // namespace

std::optional<Options> parse_options(std::vector<std::string> arguments) {
  Options options;
  options.library.words = {arguments.front()};
  arguments.erase(arguments.begin());

  CLI::App app("Verified benchmarks of OpenCL kernels, timed on the device.", program_invocation_short_name);
  app.footer(kFooter)->allow_extras();
  app.formatter(std::make_shared<Help>());
  app.set_version_flag("--version", fmt::format("clbench {} ({})", CLBENCH_VERSION, registry().commit));
  Flags flags(app);
  bool dry_run = false;
  declare_selection(flags, options);
  declare_timing(flags, options);
  flags.toggle("--benchmark_dry_run", dry_run, "One timed run of each row");
  declare_kernels(flags, options);
  declare_output(flags, options);

  try {
    arguments = normalise(arguments);
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    app.exit(request, answer);
    write_stdout(answer.str());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{} (see --help)", error.what()));
  }
  for (const std::string& rest : app.remaining()) options.library.words.push_back(rest);
  options.outputs.fixed_unit = !options.library.time_unit.empty();
  share_timing(options, dry_run);
  reject_conflicts(options);
  return options;
}

}  // namespace clbench
