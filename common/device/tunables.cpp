#include "device/tunables.hpp"

#include <algorithm>
#include <regex>

#include <fmt/ranges.h>

#include "clbench/errors.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

std::set<std::string> captures(const std::string& text, const std::regex& pattern) {
  return {std::sregex_token_iterator(text.begin(), text.end(), pattern, 1), {}};
}

std::set<std::string> tunables_in(const std::string& source) {
  static const std::regex declaration(R"(#[ \t]*ifndef[ \t]+(\w+)[ \t]*//[ \t]*tunable\b)");
  return captures(source, declaration);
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

void require_declared(const Params& params, const Sources& sources) {
  for (const auto& [file, values] : params) {
    if (!sources.files().contains(file)) {
      std::vector<std::string> tunable;
      for (const auto& [other, source] : sources.files()) {
        if (!tunables_in(source).empty()) tunable.push_back(other);
      }
      throw UsageError(fmt::format("--param: there is no kernel file {}. Those with tunables are: {}", file,
                                   fmt::join(tunable, ", ")));
    }
    const auto declared = tunables_in(sources.files().at(file));
    for (const auto& [name, value] : values) {
      if (declared.contains(name)) continue;
      throw UsageError(
          fmt::format("--param: {} has no tunable {}. {}", file, name, advice_on(file, name, sources)));
    }
  }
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
