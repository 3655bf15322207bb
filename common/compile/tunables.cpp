#include "compile/tunables.hpp"

#include <algorithm>
#include <map>
#include <sstream>

#include <fmt/ranges.h>

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::set<std::string> captures(const std::string& text, const Pattern& pattern) {
  std::set<std::string> all;
  for (const Groups& found : pattern.all_in(text)) all.insert(found[1]);
  return all;
}

// Captures the name, and the rest of the line.
const Pattern& tunable_declaration() {
  static const Pattern pattern(R"(#[ \t]*ifndef[ \t]+(\w+)[ \t]*//[ \t]*tunable\b:?(.*))");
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

// Ends the unit with a kernel that writes two numbers for each tunable: whether the preprocessor entered its
// #ifndef, and its value.
std::vector<Tunable> add_tunable_reporter(Unit& unit) {
  std::vector<Tunable> declared;
  unit.ending = "kernel void clbench_report(global long* clbench_out) {\n";
  for (SourceFile& file : unit.files) {
    for (SourceLine& line : file.lines) {
      const auto found = line.directive == "ifndef" ? tunable_declaration().first_in(line.raw) : std::nullopt;
      if (!found || leading_numbers(found->at(2)).empty()) continue;
      line.raw += fmt::format("#define CLBENCH_ENTERED_{}\n", declared.size());
      unit.ending += fmt::format(
          "#if defined(CLBENCH_ENTERED_{0}) && defined({1})\n"
          "*clbench_out++ = 1, *clbench_out++ = {1};\n#else\n*clbench_out = 0, clbench_out += 2;\n#endif\n",
          declared.size(), found->at(1));
      declared.push_back({file.name, found->at(1), leading_numbers(found->at(2))});
    }
  }
  unit.ending += "}\n";
  return declared;
}

std::vector<Tunable> tunables_of_one(const Program& program, const Programs& programs) {
  Unit unit = programs.unit(program.file, program.options, program.params);
  std::vector<Tunable> declared = add_tunable_reporter(unit);
  if (declared.empty()) return {};
  std::vector<cl_long> reports;
  try {
    reports = programs.report(unit, 2 * declared.size());
  } catch (const CompileError& error) {
    throw std::runtime_error(
        fmt::format("the default of a tunable that lists values must be a whole number:\n{}", error.what()));
  }

  for (size_t i = 0; i < declared.size(); ++i) {
    Tunable& tunable = declared[i];
    const auto own = program.params.find(tunable.file);
    tunable.given = own != program.params.end() && own->second.contains(tunable.name);
    if (tunable.given) tunable.value = own->second.at(tunable.name);
    if (reports[2 * i] != 0) tunable.value = reports[2 * i + 1];
  }
  std::erase_if(declared, [](const Tunable& tunable) { return !tunable.value; });
  return declared;
}

std::string advice_on(const std::string& file, const std::string& name, const Sources& sources) {
  for (const std::string& included : sources.unit(file, "", {}).kernel_files()) {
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

std::vector<Tunable> tunables_of(const std::set<const Program*>& used, const Programs& programs) {
  std::map<std::pair<std::string, std::string>, Tunable> by_name;
  for (const Program* program : used) {
    for (const Tunable& found : tunables_of_one(*program, programs)) {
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

void note_unused_defines(const std::string& options, const Sources& sources) {
  const auto defined = captures(options, Pattern(R"((?:^|\s)-D\s*(\w+))"));
  if (defined.empty()) return;
  // One option may use what another defines.
  auto used = captures(Pattern(R"(-D\s*\w+)").replace(options, " "), Pattern(R"((\w+))"));
  for (const auto& [file, source] : sources.files()) used.merge(captures(source, Pattern(R"((\w+))")));
  for (const std::string& name : defined) {
    if (used.contains(name)) continue;
    const auto alike = std::ranges::find_if(
        used, [&](const std::string& word) { return lower(word) == lower(name) && word != lower(word); });
    note(fmt::format("--build-options: no kernel file mentions {}{}", name,
                     alike == used.end() ? "" : "; did you mean " + *alike + "?"));
  }
}

}  // namespace clbench
