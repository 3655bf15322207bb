#include "compile/expansion.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include <fmt/format.h>

namespace clbench {
namespace {

// How often a file may be open within itself.
constexpr int kDeepestRecursion = 4;
constexpr size_t kLongestText = size_t{64} << 20U;

bool opens_branch(const SourceLine& line) { return line.directive.starts_with("if"); }
bool switches_branch(const SourceLine& line) { return line.directive.starts_with("el"); }
bool is_pragma_once(const SourceLine& line) { return line.directive == "pragma" && line.operand == "once"; }

// The macro of an include guard that spans the whole file; empty for none.
std::string guard_of(const std::vector<SourceLine>& all) {
  std::vector<const SourceLine*> lines;
  for (const SourceLine& line : all) {
    if (!line.plain.empty() && !is_pragma_once(line)) lines.push_back(&line);
  }
  if (lines.size() < 3 || lines[1]->directive != "define") return "";
  const std::string macro = lines[1]->operand.substr(0, lines[1]->operand.find(' '));
  std::string test = lines[0]->directive + lines[0]->operand;
  std::erase_if(test, [](char letter) { return letter == ' ' || letter == '(' || letter == ')'; });
  if (test != "ifndef" + macro && test != "if!defined" + macro) return "";
  int depth = 0;
  for (const SourceLine* line : lines) {
    depth += opens_branch(*line) ? 1 : line->directive == "endif" ? -1 : 0;
    if (depth == 1 && switches_branch(*line)) return "";
    if (depth == 0) return line == lines.back() ? macro : "";
  }
  return "";
}

class Expander {
 public:
  Expander(const Includes& includes, const std::string& options, const Params& params, Repeats repeats)
      : files_(includes.files()), params_(params), repeats_(repeats), states_(files_.size()) {
    std::map<std::string, int> changes;
    for (const std::string& word : words_of(options))
      ++changes[word.starts_with('D') ? word.substr(1) : word];
    for (const Includes::File& file : files_) {
      for (const SourceLine& line : file.lines) {
        if (line.directive != "define" && line.directive != "undef") continue;
        ++changes[line.operand.substr(0, line.operand.find(' '))];
      }
    }
    for (size_t place = 0; place < files_.size(); ++place) {
      const std::string guard = guard_of(files_[place].lines);
      states_[place].guarded = !guard.empty() && changes[guard] == 1;
    }
  }

  Expansion run() {
    append(0);
    for (const auto& [owner, values] : made_.params) {
      for (const auto& [name, value] : values) made_.text.insert(0, fmt::format("#undef {}\n", name));
    }
    return std::move(made_);
  }

 private:
  struct State {
    bool guarded = false;  ///< by a macro that nothing else defines or undefines
    bool seen = false;
    int open = 0;
  };

  void append(size_t place) {
    const Includes::File& file = files_[place];
    State& state = states_[place];
    if (std::ranges::any_of(spent_, [&](const auto& files) { return files.contains(place); })) return;
    const bool once = std::ranges::any_of(file.lines, is_pragma_once);
    if (std::exchange(state.seen, true) && !state.guarded && !once && file.name.ends_with(".cl")) {
      made_.repeated.insert(file.name);
      if (repeats_ == Repeats::dropped) return;
    }
    if (state.open == kDeepestRecursion) {
      made_.text += fmt::format("#error \"a file is included within itself {} times\"\n", kDeepestRecursion);
      return;
    }
    if (made_.text.size() > kLongestText) {
      throw std::runtime_error(
          fmt::format("the includes of {} never end: give {} an include guard", files_[0].name, file.name));
    }
    if (!file.on_disk) add_params_of(file.name);
    if (state.guarded) spent_.back().insert(place);
    ++state.open;
    if (once) made_.text += fmt::format("#ifndef CLBENCH_ONCE_{}\n", place);
    append_lines(place);
    if (once) made_.text += "#endif\n";
    --state.open;
  }

  void append_lines(size_t place) {
    const Includes::File& file = files_[place];
    // A guard is no condition: where it skips the file, the file has been through already.
    const int outside = states_[place].guarded ? 1 : 0;
    int depth = 0;
    bool has_included = false;
    mark(file, 1);
    for (const SourceLine& line : file.lines) {
      const auto found = line.directive == "include" ? file.included.find(line.operand) : file.included.end();
      if (found != file.included.end()) {
        append(found->second);
        mark(file, line.next);
        has_included = true;
      } else if (is_pragma_once(line)) {
        made_.text += fmt::format("#define CLBENCH_ONCE_{}\n", place);
        mark(file, line.next);
        spent_.back().insert(place);
      } else {
        made_.text += answered(line, file);
        made_.has_macro_include |= line.directive == "include" && !Include::parse(line.operand);
      }
      const bool closes = line.directive == "endif";
      if (opens_branch(line) && ++depth > outside) spent_.emplace_back();
      if (switches_branch(line) && depth > outside) spent_.back().clear();
      if (closes && depth > 0 && depth-- > outside) spent_.pop_back();
      // The marks in a branch that is skipped are skipped too.
      if (has_included && (closes || switches_branch(line))) mark(file, line.next);
    }
  }

  // The driver cannot tell that an embedded file exists.
  static std::string answered(const SourceLine& line, const Includes::File& file) {
    if (line.directive != "if" && line.directive != "elif") return line.raw;
    std::string text = line.raw;
    for (const auto& [operand, place] : file.included) {
      const std::string question = "__has_include(" + operand + ")";
      if (const size_t at = text.find(question); at != std::string::npos)
        text.replace(at, question.size(), "1");
    }
    return text;
  }

  void add_params_of(const std::string& name) {
    made_.files.insert(name);
    const auto own = params_.find(name);
    if (own == params_.end()) return;
    made_.params.insert(*own);
    for (const auto& [macro, value] : own->second) {
      made_.text += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", macro, value);
    }
  }

  // #line keeps the file names and line numbers of a build log true.
  void mark(const Includes::File& file, size_t number) {
    std::ostringstream line;
    line << "#line " << std::to_string(number) << ' ' << std::quoted(file.name) << '\n';
    made_.text += line.str();
  }

  const std::vector<Includes::File>& files_;
  const Params& params_;
  Repeats repeats_;
  std::vector<State> states_;
  // For each open branch, the files that it has made sure will be empty from now on. Leaving those out ends
  // cycles, and keeps headers that include each other from multiplying.
  std::vector<std::set<size_t>> spent_{1};
  Expansion made_;
};

}  // namespace

Expansion expand_includes(const Includes& includes, const std::string& options, const Params& params,
                          Repeats repeats) {
  return Expander(includes, options, params, repeats).run();
}

}  // namespace clbench
