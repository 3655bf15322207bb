// Which parameters each row runs with.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/params_file.hpp"
#include "measure/row.hpp"
#include "measure/selection.hpp"
#include "measure/session.hpp"

namespace clbench {

/// Values that help one row may harm the next, although both use one kernel file. So those of --params reach
/// only the rows that they were confirmed on. Those of --param reach every row, and beat them.
class Tuning {
 public:
  Tuning() = default;
  /// Takes from `path` what is for the session's device, and says what of it is out of date.
  Tuning(const std::string& path, const Session& session);

  [[nodiscard]] Params for_row(const Selected& row) const;
  /// Each distinct set that a case of --check stands for. Without any, just those of --param.
  [[nodiscard]] std::vector<Params> for_check(const Selected& check) const;
  /// `values`, under those of --param.
  [[nodiscard]] Params under_given(const Params& values) const;

  /// Marks a result as tuned, and as doubtful where its values are out of date.
  void annotate(const Selected& row, Row& result) const;
  /// Points out a file that has values for this device, and none for these rows.
  void note_if_idle(const std::vector<Selected>& selected, bool checking) const;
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
