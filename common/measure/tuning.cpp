#include "measure/tuning.hpp"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "compile/tunables.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

TunedRows rows_for_model(const std::string& path, const std::string& model) {
  auto models = read_params(path);
  if (models.contains(model)) return models.at(model);
  std::vector<std::string> others;
  for (const auto& [other, rows] : models) others.push_back(other);
  note(fmt::format("--params: {} has no values for {}{}{}, so the defaults apply", path, model,
                   others.empty() ? "" : ", only for ", fmt::join(others, "; ")));
  return {};
}

// Release 0.1 wrote files in which every tunable that the host reads started with TILE_.
Params migrated(const Params& stored, const Sources& sources) {
  Params all;
  for (const auto& [file, values] : stored) {
    for (const auto& [name, value] : values) {
      const std::string now = name.starts_with("TILE_") ? "HOST" + name.substr(4) : name;
      const bool is_renamed = find_undeclared({{file, {{name, value}}}}, sources) &&
                              !find_undeclared({{file, {{now, value}}}}, sources);
      all[file][is_renamed ? now : name] = value;
    }
  }
  return all;
}

// The parts of a name that are not numbers.
std::set<std::string> text_axes(const Case& item) {
  std::set<std::string> texts;
  for (const Case::Axis& axis : item.axes) {
    if (const auto* text = std::get_if<std::string>(&axis.value)) texts.insert(*text);
  }
  return texts;
}

}  // namespace

// Values still apply to an edited kernel. Otherwise a gate would compare a tuned BASE with an untuned NEW.
Tuning::Tuning(const std::string& path, const Session& session) : given_(session.programs.settings.params) {
  if (path.empty()) return;
  for (const auto& [name, row] : rows_for_model(path, session.device.model)) {
    const Params values = migrated(row.values, session.programs.sources);
    if (const auto fault = find_undeclared(values, session.programs.sources)) {
      warnings_[name] = "its values in --params are NOT used: " + *fault;
      continue;
    }
    tuned_[name] = values;
    std::vector<std::string> edited;
    for (const auto& [file, hash] : row.sources) {
      if (hash != session.programs.sources.source_hash(file)) edited.push_back(file);
    }
    if (edited.empty()) continue;
    warnings_[name] =
        fmt::format("its values in --params were tuned on another version of {}", fmt::join(edited, ", "));
  }
  if (warnings_.empty()) return;
  note(fmt::format("--params: the kernels have changed; tune {} again",
                   first_of(warnings_.begin()->first, warnings_.size())));
}

std::vector<Selected> Tuning::for_rows(std::vector<Selected> rows) const {
  for (Selected& row : rows) {
    const std::string& name = row.short_name();
    row.tuned = tuned_.contains(name);
    row.params = row.tuned ? under_given(tuned_.at(name)) : given_;
    if (warnings_.contains(name)) row.warning = warnings_.at(name);
  }
  return rows;
}

std::vector<Selected> Tuning::for_checks(const std::vector<Selected>& checks) const {
  std::vector<Selected> all;
  for (const Selected& check : checks) {
    std::set<Params> sets;
    for (const auto& [name, values] : tuned_) {
      const bool reached = check.by_macro ? name == check.short_name() : stands_for(*check.item, name);
      if (reached) sets.insert(under_given(values));
    }
    if (sets.empty()) sets.insert(given_);
    for (const Params& params : sets) all.emplace_back(check).params = params;
  }
  return all;
}

Params Tuning::under_given(const Params& values) const {
  Params all = given_;
  for (const auto& [file, own] : values) all[file].insert(own.begin(), own.end());
  return all;
}

void Tuning::note_if_idle(const std::vector<Selected>& selected) const {
  const auto is_reached = [&](const Selected& one) { return one.item && one.params != given_; };
  if (tuned_.empty() || std::ranges::any_of(selected, is_reached)) return;
  note("--params: no selected benchmark gets tuned values; they are for " +
       first_of(tuned_.begin()->first, tuned_.size()));
}

std::map<std::string, std::string> Tuning::as_text() const {
  std::map<std::string, std::string> texts;
  for (const auto& [name, values] : tuned_) {
    Params in_force = values;
    for (auto& [file, own] : in_force) {
      if (!given_.contains(file)) continue;
      for (const auto& [tunable, value] : given_.at(file)) own.erase(tunable);
    }
    texts[name] = to_string(in_force);
  }
  return texts;
}

bool stands_for(const Case& check, const std::string& name) {
  Case row;
  Case same;  // its axes as its name gives them, like the row's
  row.rename(name);
  same.rename(check.name);
  return same.family == row.family && same.variant == row.variant &&
         std::ranges::includes(text_axes(same), text_axes(row));
}

}  // namespace clbench
