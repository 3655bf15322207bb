// Verifies more runs than the first, at little cost.
#pragma once

#include <cstdint>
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
  /// only then can a hash stand in for the check.
  Audit(Fixture& fixture, const Arrays& arrays, bool arrays_are_all);

  /// Whether the check looked at any output.
  [[nodiscard]] bool reads_outputs() const { return reads_outputs_; }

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
  [[nodiscard]] std::vector<Digest> digests() const;

  Fixture& fixture_;
  const Arrays& arrays_;
  bool arrays_are_all_;
  bool reads_outputs_ = false;
  std::vector<Digest> right_;
  int64_t start_ns_;
  int64_t spent_ns_ = 0;
  int64_t cost_ns_ = 0;
  int64_t closing_ns_ = 0;  // in all
};

}  // namespace clbench
