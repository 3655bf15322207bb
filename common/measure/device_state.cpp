#include "measure/device_state.hpp"

#include "support/clock.hpp"
#include "support/statistics.hpp"

namespace clbench {
namespace {

// A power sensor moves about ten times a second, so at first it still tells of what came before the row.
constexpr int64_t kPowerLagNs = to_ns(0.25);
constexpr int64_t kShortestForPowerNs = to_ns(0.5);
// Below this, the power is largely that of flushing, restoring and waiting.
constexpr double kBusyShare = 0.8;
// A reason that shows in fewer of the readings than this is left over from the row before.
constexpr double kThrottledShare = 0.25;

}  // namespace

void DeviceState::add(const Reading& reading, int64_t elapsed_ns) {
  elapsed_ns_ = elapsed_ns;
  if (reading.clock_mhz) clocks_.push_back(*reading.clock_mhz);
  if (reading.power_w && elapsed_ns >= kPowerLagNs) powers_.push_back(*reading.power_w);
  if (!reading.throttle) return;
  ++throttle_readings_;
  for (const std::string& reason : *reading.throttle) ++throttled_[reason];
}

void DeviceState::describe(Row& row, double busy_share) const {
  if (!clocks_.empty()) row.figures["clock_mhz"] = median(clocks_);
  if (throttle_readings_ != 0) row.throttle.emplace();
  for (const auto& [reason, count] : throttled_) {
    if (static_cast<double>(count) < kThrottledShare * static_cast<double>(throttle_readings_)) continue;
    *row.throttle += (row.throttle->empty() ? "" : " ") + reason;
  }
  if (powers_.empty() || elapsed_ns_ < kShortestForPowerNs) return;
  const double watts = row.figures["power_w"] = median(powers_);
  if (busy_share < kBusyShare || watts <= 0) return;
  for (const Rate& rate : kRates) {
    if (row.figures.contains(rate.key))
      row.figures[std::string(rate.key) + "/W"] = row.figures[rate.key] / watts;
  }
}

}  // namespace clbench
