#include "compile/tunables.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <span>

#include <fmt/ranges.h>

#include "compile/programs.hpp"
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

std::set<std::string> tunables_in(const std::string& file, const Sources& sources) {
  std::set<std::string> names;
  if (sources.cases().tunables.contains(file)) names = sources.cases().tunables.at(file);
  if (sources.files().contains(file)) names.merge(captures(sources.files().at(file), tunable_declaration()));
  return names;
}

// The name that a line declares, and then the values that it lists. A remark follows a bracket or a
// semicolon.
std::vector<std::string> declared_in(const SourceLine& line) {
  static const Pattern word(R"([^\s,]+)");
  const auto found = line.directive == "ifndef" ? tunable_declaration().first_in(line.raw) : std::nullopt;
  if (!found) return {};
  std::vector<std::string> words = {found->at(1)};
  for (const Groups& value : word.all_in(found->at(2).substr(0, found->at(2).find_first_of("(;"))))
    words.push_back(value[0]);
  return words;
}

Tunable tunable_from(const std::string& file, const std::vector<std::string>& words) {
  Tunable tunable{file, words.front(), {}};
  for (const std::string& word : std::span(words).subspan(1)) {
    if (const auto value = integer_literal(word); value && *value >= -INT_MAX && *value <= INT_MAX) {
      tunable.choices.push_back(*value);
    } else {
      tunable.passed_over = trim(tunable.passed_over + " " + word);
    }
  }
  return tunable;
}

// Ends the unit with a kernel that writes two numbers for each tunable: whether the preprocessor entered its
// #ifndef, and its value.
std::vector<Tunable> add_tunable_reporter(Unit& unit) {
  std::vector<Tunable> declared;
  unit.ending = "kernel void clbench_report(global long* clbench_out) {\n";
  for (SourceFile& file : unit.files) {
    for (SourceLine& line : file.lines) {
      const std::vector<std::string> words = declared_in(line);
      if (words.size() < 2) continue;
      const Tunable tunable = tunable_from(file.name, words);
      line.raw += fmt::format("#define CLBENCH_ENTERED_{}\n", declared.size());
      unit.ending += fmt::format(
          "#if defined(CLBENCH_ENTERED_{0}) && defined({1})\n"
          "*clbench_out++ = 1, *clbench_out++ = {2};\n#else\n*clbench_out = 0, clbench_out += 2;\n#endif\n",
          declared.size(), tunable.name, tunable.choices.empty() ? "0" : tunable.name);
      declared.push_back(tunable);
    }
  }
  unit.ending += "}\n";
  return declared;
}

std::vector<Tunable> tunables_of_one(const Program& program, const Programs& programs) {
  Unit unit = program.unit;
  std::vector<Tunable> declared = add_tunable_reporter(unit);
  if (declared.empty()) return {};
  std::vector<cl_long> reports;
  try {
    reports = programs.report(unit, 2 * declared.size());
  } catch (const TooLarge&) {  // other values may fit, though the defaults stay unknown
    return declared;
  } catch (const CompileError& error) {
    throw std::runtime_error(
        fmt::format("the default of a tunable that lists values must be a whole number:\n{}", error.what()));
  }

  for (size_t i = 0; i < declared.size(); ++i) {
    declared[i].take_from(unit.params);
    if (reports[2 * i] != 0) declared[i].value = reports[2 * i + 1];
  }
  std::erase_if(declared, [](const Tunable& tunable) { return !tunable.value; });
  return declared;
}

std::string advice_on(const std::string& file, const std::string& name, const Sources& sources) {
  const bool is_source = sources.files().contains(file);
  for (const std::string& included :
       is_source ? sources.unit(file, "", {}).kernel_files() : std::set<std::string>()) {
    if (tunables_in(included, sources).contains(name)) {
      return fmt::format("It comes from an included file: give {}:{}", included, name);
    }
  }
  const auto declared = tunables_in(file, sources);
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

void Tunable::take_from(const Params& params) {
  given = params.contains(file) && params.at(file).contains(name);
  if (given) value = params.at(file).at(name);
}

std::vector<Tunable> tunables_of(const Programs& programs) {
  std::map<std::pair<std::string, std::string>, Tunable> by_name;
  for (const Program* program : programs.adjustable_programs()) {
    for (const Tunable& found : tunables_of_one(*program, programs)) {
      Tunable& kept = by_name.try_emplace({found.file, found.name}, found).first->second;
      if (kept.value != found.value) kept.value.reset();
    }
  }
  for (const Tunable& own : programs.host_tunables()) by_name[{own.file, own.name}] = own;
  std::vector<Tunable> all;
  for (const auto& [name, tunable] : by_name) all.push_back(tunable);
  return all;
}

std::string spelling_of(const SourceFile& file, const std::string& name, long long value) {
  for (const SourceLine& line : file.lines) {
    const std::vector<std::string> words = declared_in(line);
    const auto listed = std::ranges::find(words, value, integer_literal);
    if (listed != words.end() && words.front() == name) return *listed;
  }
  return std::to_string(value);
}

std::optional<std::string> find_undeclared(const Params& params, const Sources& sources) {
  for (const auto& [file, values] : params) {
    if (!sources.files().contains(file) && !sources.cases().tunables.contains(file)) {
      std::vector<std::string> tunable;
      for (const auto& [other, source] : sources.files()) {
        if (!tunables_in(other, sources).empty()) tunable.push_back(other);
      }
      return fmt::format("there is no kernel file {}. Those with tunables are: {}", file,
                         fmt::join(tunable, ", "));
    }
    const auto declared = tunables_in(file, sources);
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
