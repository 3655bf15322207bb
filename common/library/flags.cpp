// The library's flags and context.
#include <algorithm>
#include <sstream>

#include "library/inside.hpp"
#include "output/formats.hpp"

namespace clbench::library {
namespace {

const Version kLibraryVersion("benchmark", CLBENCH_BENCHMARK_VERSION);

// 1.8 brought SkipWithMessage, a unit on the minimum time, and a count in its place.
template <class State>
constexpr bool kHasUnits = requires(State& state) {
  state.SkipWithMessage("");
};

Settings given;
std::map<std::string, std::string> custom_keys;

// Every Initialize adds the environment's keys again, and complains of those that are there.
void take_custom_keys() {
  if (auto* keys = benchmark::internal::GetGlobalContext()) {
    custom_keys.merge(*keys);
    keys->clear();
  }
}

std::string min_time(Pass pass) {
  constexpr double kLibraryDefault = 0.5;
  if (pass == Pass::with_ordinary && given.min_iterations != 0)
    return fmt::format("{}x", given.min_iterations);
  const double seconds = pass == Pass::with_ordinary ? given.min_seconds.value_or(kLibraryDefault) : 0;
  return fmt::format("{}{}", std::max(seconds, 1e-10), kHasUnits<benchmark::State> ? "s" : "");
}

}  // namespace

void set_flags(Pass pass) {
  const bool measures = pass == Pass::cases_only || pass == Pass::with_ordinary;
  std::vector<std::string> words = given.words;
  const auto set = [&](const char* flag, const auto& value) {
    words.push_back(fmt::format("--benchmark_{}={}", flag, value));
  };
  set("list_tests", pass == Pass::list);
  set("min_time", min_time(pass));
  set("min_warmup_time", pass == Pass::with_ordinary ? given.warmup_seconds : 0);
  set("repetitions", measures ? given.repetitions : 1);
  set("enable_random_interleaving", measures && given.interleaved);
  if (!given.time_unit.empty()) set("time_unit", given.time_unit);
  // The harness writes the outputs itself. A file name makes the library feed our second reporter.
  set("format", "console");
  set("out", "/dev/null");
  set("out_format", "json");

  std::vector<char*> argv = {given.words.front().data()};  // the library keeps this pointer
  for (size_t i = 1; i < words.size(); ++i) argv.push_back(words[i].data());
  int argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  take_custom_keys();
  benchmark::Initialize(&argc, argv.data());
  take_custom_keys();
  if (argc > 1) throw UsageError(fmt::format("unknown flag or bad value: {} (see --help)", argv[1]));
}

void initialize(const Settings& settings) {
  given = settings;
  set_flags(Pass::list);
}

void require_supported(const std::vector<Selected>& selected) {
  const Selected* ordinary = first_ordinary(selected);
  if (kHasUnits<benchmark::State> || given.min_iterations == 0 || ordinary == nullptr) return;
  throw UsageError(
      fmt::format("--benchmark_min_time={}x needs Google Benchmark 1.8 for an ordinary benchmark such as {}. "
                  "--iterations applies to clbench's own alone",
                  given.min_iterations, ordinary->name));
}

Json machine_context() {
  take_custom_keys();
  std::ostringstream stream;
  benchmark::JSONReporter writer;
  writer.SetOutputStream(&stream);
  writer.ReportContext({});
  writer.Finalize();
  std::string text = stream.str();
  if (!Json::accept(text)) {  // a path that is not UTF-8
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte > 127 || byte < ' '; }, ' ');
  }
  return Json::parse(text)["context"];
}

std::map<std::string, std::string> custom_context() {
  take_custom_keys();
  return custom_keys;
}

}  // namespace clbench::library
