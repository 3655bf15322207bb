// Verifies more runs than the first, at little cost.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "clbench/fixture.hpp"
#include "measure/work_id.hpp"

namespace clbench {

/// The fixture's check is slow, so it judges the first run, and the outputs are hashed. A later run that
/// leaves the same bits is right too; one that leaves others goes to the check again.
class Audit {
 public:
  /// Judges the first run: throws WrongResult. With `arrays_are_all`, runs write to no other memory, and
  /// only then can a hash stand in for the check. `before` holds the `digests` from before that run.
  Audit(Fixture& fixture, const Arrays& arrays, const std::vector<Digest>& before, bool arrays_are_all);

  /// One for each array, which is zero for an input.
  static std::vector<Digest> digests(const Arrays& arrays);

  /// Whether the check looked at any output.
  [[nodiscard]] bool reads_outputs() const { return !result_id_.empty(); }
  /// A hash of the inputs, and of the outputs that the check looked at.
  [[nodiscard]] const std::string& result_id() const { return result_id_; }
  /// For each output by name, whether the first run changed it.
  [[nodiscard]] const std::map<std::string, bool>& written() const { return written_; }

  /// Judges what the latest run left in the outputs. `which` names that run for the message.
  void check_outputs(const std::string& which);
  /// Whether another call of that would keep their cost to a small share of the row's time.
  [[nodiscard]] bool can_afford_more() const;

  /// The same for the two calls below, which are always afforded once.
  [[nodiscard]] bool can_afford_closing() const;
  /// Makes sure that the next run cannot live off the results of earlier ones.
  void spoil_outputs();
  /// Judges that run, and the inputs and guard zones after all of them.
  void check_last_run();

 private:
  Fixture& fixture_;
  const Arrays& arrays_;
  bool arrays_are_all_;
  std::string result_id_;
  std::map<std::string, bool> written_;
  std::vector<Digest> right_;
  int64_t start_ns_;
  int64_t spent_ns_ = 0;
  int64_t cost_ns_ = 0;
  int64_t closing_ns_ = 0;  // in all
};

}  // namespace clbench
