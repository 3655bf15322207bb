// Which parameters each row runs with.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "measure/selection.hpp"
#include "measure/session.hpp"

namespace clbench {

/// From {"transpose/tiled.cl": {"TILE_X": 64}}. Throws std::runtime_error for anything else.
Params params_from(const nlohmann::json& values);

/// Values that help one row may harm the next, although both use one kernel file. So those of --params reach
/// only the rows that they were confirmed on. Those of --param reach every row, and beat them.
class Tuning {
 public:
  Tuning() = default;
  /// Takes from `path` what is for the session's device, and says what of it is out of date.
  Tuning(const std::string& path, const Session& session);

  /// The same rows, each with its parameters.
  [[nodiscard]] std::vector<Selected> for_rows(std::vector<Selected> rows) const;
  /// The same for cases of --check. Each comes once for every distinct set of values that it stands for.
  [[nodiscard]] std::vector<Selected> for_checks(const std::vector<Selected>& checks) const;
  /// `values`, under those of --param.
  [[nodiscard]] Params under_given(const Params& values) const;

  /// Points out a file that has values for this device, and none for these rows.
  void note_if_idle(const std::vector<Selected>& selected) const;
  /// The values of every tuned row as text, by its name.
  [[nodiscard]] std::map<std::string, std::string> as_text() const;

 private:
  Params given_;
  std::map<std::string, Params> tuned_;
  std::map<std::string, std::string> warnings_;
};

/// Whether a case of --check has the family, the variant and the text axes of the row with this name, and
/// so tries that row's code on an awkward shape.
bool stands_for(const Case& check, const std::string& name);

}  // namespace clbench
