// Finds what the program registered with the library's macros.
#include <algorithm>
#include <mutex>
#include <sstream>

#include "clbench/benchmark.hpp"
#include "library/inside.hpp"
#include "support/pattern.hpp"
#include "support/registry.hpp"
#include "support/text.hpp"

namespace clbench {
namespace library {
namespace {

std::map<std::string, Registration> registrations;  // by the address of the fixture, and its arguments

std::vector<std::string> list_names() {
  set_flags(Pass::list);
  std::ostringstream listing;
  std::ostringstream complaints;  // that there is nothing to list
  Collector display(nullptr);
  Collector file(nullptr);
  display.SetOutputStream(&listing);
  display.SetErrorStream(&complaints);
  benchmark::RunSpecifiedBenchmarks(&display, &file, "all");
  std::vector<std::string> names = split(listing.str(), '\n');
  names.pop_back();
  return names;
}

// Runs the bodies of these benchmarks, and gives each case to `use`. Its key comes to `take` as a label.
void run_bodies(const std::vector<std::string>& names, const Collector::Take& take,
                const std::function<void(const Case&)>& use) {
  set_flags(Pass::inspect);
  case_handler = [&](benchmark::State& state, const Registration& registration) {
    use(registration.item);
    state.SkipWithError("not measured");
  };
  Collector display(take);
  Collector file([](const auto&) {});
  std::ostringstream complaints;  // those that matter come again when the benchmarks run
  display.SetErrorStream(&complaints);
  run_named(names, "", display, file);
  case_handler = nullptr;
}

void complete(Registration& registration, const benchmark::BenchmarkName& name) {
  const std::string whole = name.str();
  const auto refuse = [&](bool wrong, const char* why) {
    if (wrong) throw UsageError(fmt::format("{}: {}", whole, why));
  };
  refuse(!whole.ends_with(kNameSuffix), "a BenchmarkFixture runs on one thread, with manual time");
  refuse(!registration.item.defines_ceiling.empty(), "only a case of a Family can define a ceiling");
  refuse(!name.min_time.empty() || !name.min_warmup_time.empty(),
         "for a BenchmarkFixture, use --benchmark_min_time and --benchmark_min_warmup_time");
  // The body may have added axes of its own, which the library's name does not show.
  const std::vector<Case::Axis> own_axes = registration.item.axes;
  registration.item.rename(name.function_name + (name.args.empty() ? "" : "/" + name.args));
  for (const Case::Axis& axis : own_axes) registration.item.add_axis(axis);
  registration.item.name = whole.substr(0, whole.rfind(kNameSuffix));
  registration.name = whole;
  registration.fixes_iterations = !name.iterations.empty();
}

}  // namespace

// The library's matcher overflows on a long expression, so a long list goes in parts.
void run_named(const std::vector<std::string>& names, const std::string& others, Collector& display,
               Collector& file) {
  constexpr size_t kLongestPattern = 20000;
  static const Pattern special(R"([.[\\()*+?{|^$])");
  std::vector<std::string> patterns = {others};
  for (const std::string& name : names) {
    if (patterns.back().size() > kLongestPattern) patterns.emplace_back();
    patterns.back() += (patterns.back().empty() ? "" : "|") + special.replace(name, R"(\$&)");
  }
  for (const std::string& pattern : patterns) {
    if (!pattern.empty()) benchmark::RunSpecifiedBenchmarks(&display, &file, "^(" + pattern + ")$");
  }
}

std::vector<Selected> registered() {
  const std::vector<std::string> names = list_names();
  std::vector<std::string> of_fixtures;
  for (const std::string& name : names) {
    const auto owns = [&](const std::string& fixture) { return name.starts_with(fixture + "/"); };
    if (std::ranges::any_of(registry().benchmark_fixtures, owns)) of_fixtures.push_back(name);
  }
  std::map<std::string, Case> cases;
  const auto take = [&](const std::vector<Record>& records) {
    const auto found = registrations.find(records.front().report_label);
    if (found == registrations.end() || !found->second.name.empty()) return;
    complete(found->second, records.front().run_name);
    cases.emplace(found->second.name, found->second.item);
  };
  run_bodies(of_fixtures, take, [](const Case&) {});

  std::vector<Selected> all;
  for (const std::string& name : names) {
    all.push_back({name, cases.contains(name) ? std::optional(cases.at(name)) : std::nullopt, true});
  }
  return all;
}

void visit(const Selected& benchmark, const std::function<void(const Case&)>& use) {
  if (!benchmark.by_macro) {
    use(*benchmark.item);
    return;
  }
  bool visited = false;  // the registration may ask for repetitions
  const auto use_once = [&](const Case& item) {
    if (!std::exchange(visited, true)) use(item);
  };
  run_bodies(
      {benchmark.name}, [](const auto&) {}, use_once);
}

}  // namespace library

void BenchmarkFixture::SetName(const std::string& name) {
  registry().benchmark_fixtures.insert(name);
  benchmark::Fixture::SetName(name.c_str());
}

void BenchmarkFixture::Run(benchmark::State& state) {
  static std::mutex one_thread;  // more are refused, once the first look at the case has shown them
  const std::lock_guard lock(one_thread);
  if (!library::case_handler) {
    state.SkipWithError("a clbench::BenchmarkFixture needs clbench's main, or a call of clbench::main");
    return;
  }
  std::string key = fmt::format("{}", fmt::ptr(this));
  for (int i = 0; i < ArgsCnt(); ++i) key += fmt::format(" {}", state.range(static_cast<size_t>(i)));
  case_.reset();
  try {
    SetUp(state);
    BenchmarkCase(state);
  } catch (...) {  // the case reports it, as it would one from its fixture's constructor
    case_.emplace().make =
        [error = std::current_exception()](clbench::Setup&) -> std::unique_ptr<clbench::Fixture> {
      std::rethrow_exception(error);
    };
  }
  if (case_) {
    library::Registration& known = library::registrations.insert({key, {*case_}}).first->second;
    known.item.make = case_->make;
    state.SetLabel(key.c_str());
    library::case_handler(state, known);
  }
  TearDown(state);
}

}  // namespace clbench
