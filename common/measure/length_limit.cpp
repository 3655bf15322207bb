#include "measure/length_limit.hpp"

#include <algorithm>

#include "measure/outcome.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

constexpr double kLongestRunNs = 1e9;
// Even a slow device does this many flops, or moves this many bytes, in that time.
constexpr double kSurelyBrief = 5e9;

}  // namespace

const Ceiling* LengthLimit::find(Rig& rig, const std::string& name, const Work& work) {
  if (const auto found = measured_.by_name.find(name); found != measured_.by_name.end())
    return &found->second;
  if (!measured_.tried.contains(name) && std::max({work.flops, work.bytes, work.items}) > kSurelyBrief &&
      own_.tried.insert(name).second) {
    own_.by_name.merge(measure_ceilings(rig, std::set{name}, progress_).by_name);
  }
  const auto found = own_.by_name.find(name);
  return found == own_.by_name.end() ? nullptr : &found->second;
}

void LengthLimit::enforce(Rig& rig, const Instance& instance) {
  const std::string& name = instance.item().ceiling;
  if (name.empty()) return;
  const Work work = instance.workload().work;
  const Ceiling* ceiling = find(rig, name, work);
  if (ceiling == nullptr) return;
  const double least_ns = ceiling->least_ns(work);
  if (least_ns <= kLongestRunNs) return;
  throw TooLong(
      fmt::format("too long for the default selection: at the {} ceiling, one run takes {}. --full or "
                  "--size runs it",
                  name, format_time(least_ns)));
}

}  // namespace clbench
