// Reads the files of --params, which `clbench-track tune` writes.
#include <climits>
#include <filesystem>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "clbench/errors.hpp"
#include "clbench/files.hpp"
#include "measure/tuning.hpp"

namespace clbench {
namespace {

// An object that keeps the order of its keys takes quadratic time to read.
using Document = nlohmann::json;

constexpr int kParamsFormat = 1;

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

}  // namespace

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

}  // namespace clbench
