#include "measure/ceilings.hpp"

#include <set>

#include "measure/measurement.hpp"
#include "measure/outcome.hpp"
#include "measure/selection.hpp"
#include "support/text.hpp"

namespace clbench {

Ceilings measure_ceilings(Session& session, const std::vector<Case>& selected, Progress& progress) {
  std::set<std::string> wanted;
  for (const Case& item : selected) wanted.insert({item.ceiling, item.defines_ceiling});
  wanted.erase("");

  // A ceiling belongs to the device, so the flags that shape a row's timing do not apply.
  const Options standard;
  Ceilings ceilings;
  const std::vector<Case> sources = all_cases({.device = &session.device});
  for (auto item = sources.rbegin(); item != sources.rend(); ++item) {
    const std::string& name = item->defines_ceiling;
    if (!wanted.contains(name)) continue;
    progress.show("the " + name + " ceiling");
    const Outcome outcome = attempt(session, [&] {
      Instance instance(session, *item);
      instance.run_first();
      ceilings.rates[name] = measure(instance, *item, warm_up(instance, standard)).rate;
    });
    if (outcome.status == Outcome::Status::failed) {
      note(fmt::format("no {} ceiling, because {} failed: {}", name, item->name, outcome.message));
      ceilings.failed = true;
    }
    if (outcome.status != Outcome::Status::skipped) wanted.erase(name);
  }
  return ceilings;
}

}  // namespace clbench
