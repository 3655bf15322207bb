#include "compile/tunables.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <sstream>

#include <fmt/ranges.h>

#include "clbench/errors.hpp"
#include "support/host_code.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::set<std::string> captures(const std::string& text, const std::regex& pattern) {
  return {std::sregex_token_iterator(text.begin(), text.end(), pattern, 1), {}};
}

// Captures the name, and the rest of the line.
const std::regex& tunable_declaration() {
  static const std::regex pattern(R"(#[ \t]*ifndef[ \t]+(\w+)[ \t]*//[ \t]*tunable\b:?(.*))");
  return pattern;
}

std::set<std::string> tunables_in(const std::string& source) {
  return captures(source, tunable_declaration());
}

// The whole numbers that a text starts with. A remark may follow them.
std::vector<long long> leading_numbers(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::vector<long long> numbers;
  std::istringstream words(text);
  for (int number = 0; words >> number && words.peek() != '.' && std::isalpha(words.peek()) == 0;) {
    numbers.push_back(number);
  }
  return numbers;
}

// A program's source with a further kernel. For each of `declared`, that writes whether the preprocessor
// entered its #ifndef, and its value.
std::string with_tunable_reporter(const std::string& source, std::vector<Tunable>& declared) {
  static const std::regex file_mark(R"re(#line \d+ "(.*)")re");
  std::string text;
  std::string reporter;
  std::string file;
  for (const std::string& line : split(source, '\n')) {
    text += line + "\n";
    std::smatch match;
    if (std::regex_match(line, match, file_mark)) file = match[1];
    if (!trim(line).starts_with('#') || !std::regex_search(line, match, tunable_declaration())) continue;
    const std::vector<long long> choices = leading_numbers(match[2]);
    if (choices.empty()) continue;
    text += fmt::format("#define CLBENCH_ENTERED_{}\n", declared.size());
    reporter += fmt::format(
        "#if defined(CLBENCH_ENTERED_{0}) && defined({1})\n"
        "*clbench_out++ = 1, *clbench_out++ = {1};\n#else\n*clbench_out = 0, clbench_out += 2;\n#endif\n",
        declared.size(), match.str(1));
    declared.push_back({file, match[1], choices});
  }
  return text + "kernel void clbench_tunables(global long* clbench_out) {\n" + reporter + "}\n";
}

std::vector<Tunable> tunables_of_one(const Program& program, const Queue& queue) {
  std::vector<Tunable> declared;
  const std::string text = with_tunable_reporter(program.handle.getInfo<CL_PROGRAM_SOURCE>(), declared);
  if (declared.empty()) return {};

  const host_code::DriverAtWork driver;
  const auto device = queue.handle.getInfo<CL_QUEUE_DEVICE>();
  const auto context = queue.handle.getInfo<CL_QUEUE_CONTEXT>();
  const cl::Program reporting(context, text);
  try {
    reporting.build({device}, program.handle.getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(device).c_str());
  } catch (const cl::BuildError&) {
    throw std::runtime_error("the default of a tunable that lists values must be a whole number:\n" +
                             trim(reporting.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device)));
  }
  std::vector<std::array<cl_long, 2>> reports(declared.size());
  const size_t bytes = reports.size() * sizeof reports.front();
  const cl::Buffer out(context, CL_MEM_WRITE_ONLY, bytes);
  cl::Kernel reporter(reporting, "clbench_tunables");
  reporter.setArg(0, out);
  queue.handle.enqueueNDRangeKernel(reporter, cl::NullRange, 1, 1);
  queue.handle.enqueueReadBuffer(out, CL_TRUE, 0, bytes, reports.data());

  for (size_t i = 0; i < declared.size(); ++i) {
    Tunable& tunable = declared[i];
    const auto own = program.params.find(tunable.file);
    tunable.given = own != program.params.end() && own->second.contains(tunable.name);
    if (tunable.given) tunable.value = own->second.at(tunable.name);
    if (reports[i][0] != 0) tunable.value = reports[i][1];
  }
  std::erase_if(declared, [](const Tunable& tunable) { return !tunable.value; });
  return declared;
}

std::string advice_on(const std::string& file, const std::string& name, const Sources& sources) {
  for (const std::string& included : sources.expand(file).files) {
    if (tunables_in(sources.files().at(included)).contains(name)) {
      return fmt::format("It comes from an included file: give {}:{}", included, name);
    }
  }
  const auto declared = tunables_in(sources.files().at(file));
  return declared.empty() ? fmt::format("It declares none; a declaration is `#ifndef {}  // tunable`", name)
                          : fmt::format("It declares {}", fmt::join(declared, ", "));
}

}  // namespace

std::string to_string(const Params& params) {
  std::string text;
  for (const auto& [file, values] : params) {
    for (const auto& [name, value] : values) text += fmt::format("{}:{}={} ", file, name, value);
  }
  return trim(text);
}

std::vector<Tunable> tunables_of(const std::set<const Program*>& programs, const Queue& queue) {
  std::map<std::pair<std::string, std::string>, Tunable> by_name;
  for (const Program* program : programs) {
    for (const Tunable& found : tunables_of_one(*program, queue)) {
      Tunable& kept = by_name.try_emplace({found.file, found.name}, found).first->second;
      if (kept.value != found.value) kept.value.reset();
    }
  }
  std::vector<Tunable> all;
  all.reserve(by_name.size());
  for (const auto& [name, tunable] : by_name) all.push_back(tunable);
  return all;
}

std::optional<std::string> find_undeclared(const Params& params, const Sources& sources) {
  for (const auto& [file, values] : params) {
    if (!sources.files().contains(file)) {
      std::vector<std::string> tunable;
      for (const auto& [other, source] : sources.files()) {
        if (!tunables_in(source).empty()) tunable.push_back(other);
      }
      return fmt::format("there is no kernel file {}. Those with tunables are: {}", file,
                         fmt::join(tunable, ", "));
    }
    const auto declared = tunables_in(sources.files().at(file));
    for (const auto& [name, value] : values) {
      if (declared.contains(name)) continue;
      return fmt::format("{} has no tunable {}. {}", file, name, advice_on(file, name, sources));
    }
  }
  return std::nullopt;
}

void require_declared(const Params& params, const Sources& sources) {
  if (const auto fault = find_undeclared(params, sources)) throw UsageError("--param: " + *fault);
}

void note_unused_defines(const std::string& options, const Sources& sources) {
  const auto defined = captures(options, std::regex(R"((?:^|\s)-D\s*(\w+))"));
  if (defined.empty()) return;
  // One option may use what another defines.
  auto used = captures(std::regex_replace(options, std::regex(R"(-D\s*\w+)"), " "), std::regex(R"((\w+))"));
  for (const auto& [file, source] : sources.files()) used.merge(captures(source, std::regex(R"((\w+))")));
  for (const std::string& name : defined) {
    if (used.contains(name)) continue;
    const auto alike = std::ranges::find_if(
        used, [&](const std::string& word) { return lower(word) == lower(name) && word != lower(word); });
    note(fmt::format("--build-options: no kernel file mentions {}{}", name,
                     alike == used.end() ? "" : "; did you mean " + *alike + "?"));
  }
}

}  // namespace clbench
