#include "measure/tuning.hpp"

#include <algorithm>
#include <climits>
#include <filesystem>
#include <set>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "clbench/errors.hpp"
#include "clbench/files.hpp"
#include "compile/tunables.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// An object that keeps the order of its keys takes quadratic time to read.
using Document = nlohmann::json;

constexpr int kParamsFormat = 1;

// What a file of --params, which `clbench-track tune` writes, says of one row.
struct TunedRow {
  Params values;
  std::map<std::string, std::string> sources;  // the `source_hash` of each kernel file, when it was tuned
  std::string origin;                          // the file that says so
};

// By a row's name, without Google Benchmark's suffix.
using TunedRows = std::map<std::string, TunedRow>;

const Document& as_object(const Document& value, std::string_view what) {
  if (!value.is_object()) throw std::runtime_error(fmt::format("{} must be a JSON object", what));
  return value;
}

TunedRow tuned_row_from(const Document& entry) {
  TunedRow row{params_from(as_object(entry, "the entry").value("values", Document())), {}, {}};
  const Document sources = entry.value("sources", Document::object());
  for (const auto& hash : as_object(sources, "\"sources\"").items()) {
    row.sources[hash.key()] = hash.value().is_string() ? hash.value().get<std::string>() : "";
  }
  return row;
}

void add_params_file(const std::string& file, const std::string& text,
                     std::map<std::string, TunedRows>& all) {
  const Document document = Document::parse(text);
  if (!document.contains("clbench_params")) {
    throw std::runtime_error("it has no \"clbench_params\", so it is not a file of `clbench-track tune`");
  }
  if (const Document& format = document["clbench_params"]; format != kParamsFormat) {
    throw std::runtime_error(
        fmt::format("its format is {}, and this version reads only {}", format.dump(), kParamsFormat));
  }
  const Document models = document.value("models", Document());
  for (const auto& model : as_object(models, "\"models\"").items()) {
    for (const auto& entry : as_object(model.value(), model.key()).items()) {
      try {
        TunedRow row = tuned_row_from(entry.value());
        row.origin = file;
        const TunedRow& kept = all[model.key()].try_emplace(entry.key(), row).first->second;
        if (kept.values != row.values) throw std::runtime_error(kept.origin + " has other values for it");
      } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{} on {}: {}", entry.key(), model.key(), error.what()));
      }
    }
  }
}

// The rows of each model of device, from a file or from a folder's *.json.
std::map<std::string, TunedRows> read_params(const std::string& path) {
  std::set<std::string> files;
  std::error_code not_a_folder;
  for (const auto& entry : std::filesystem::directory_iterator(path, not_a_folder)) {
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (entry.path().extension() == ".json" && !hidden) files.insert(entry.path());
  }
  if (not_a_folder) files.insert(path);

  std::map<std::string, TunedRows> all;
  for (const std::string& file : files) {
    try {
      add_params_file(file, read_json_text(file), all);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("--params: {}", error.what()));
    } catch (const Document::exception& error) {
      const std::string cause = error.what();  // starts with the library's own code for it
      throw UsageError(fmt::format("--params: {} is not JSON: {}", file, cause.substr(cause.find(' ') + 1)));
    } catch (const std::runtime_error& error) {
      throw UsageError(fmt::format("--params: {}: {}", file, error.what()));
    }
  }
  return all;
}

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
Params migrated(const Params& saved, const Sources& sources) {
  Params all;
  for (const auto& [file, values] : saved) {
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

Params params_from(const nlohmann::json& values) {
  Params params;
  for (const auto& file : as_object(values, "\"values\"").items()) {
    for (const auto& tunable : as_object(file.value(), file.key()).items()) {
      const Document& value = tunable.value();
      if (!value.is_number_integer() || std::abs(value.get<double>()) > INT_MAX) {
        throw std::runtime_error(fmt::format("{}:{} is {}, and must be a whole number within 32 bits",
                                             file.key(), tunable.key(), value.dump()));
      }
      params[file.key()][tunable.key()] = value.get<long long>();
    }
  }
  return params;
}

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
