#include "measure/series.hpp"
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

void add_device_state(Row& row, std::span<const Sample> runs) {
  std::vector<double> clocks;
  std::vector<double> powers;
  std::map<std::string, double> throttled;
  double throttle_readings = 0;
  int64_t elapsed_ns = 0;
  int64_t busy_ns = 0;
  for (const Sample& run : runs) {
    const Reading& reading = run.reading;
    if (reading.clock_mhz) clocks.push_back(*reading.clock_mhz);
    if (reading.power_w && elapsed_ns >= kPowerLagNs) powers.push_back(*reading.power_w);
    if (reading.throttle) ++throttle_readings;
    for (const std::string& reason : reading.throttle.value_or(std::set<std::string>())) ++throttled[reason];
    elapsed_ns += run.cost_ns;
    busy_ns += run.time_ns;
  }

  if (!clocks.empty()) row.figures["clock_mhz"] = median(clocks);
  if (throttle_readings != 0) row.throttle.emplace();
  for (const auto& [reason, count] : throttled) {
    if (count >= kThrottledShare * throttle_readings)
      *row.throttle += (row.throttle->empty() ? "" : " ") + reason;
  }
  if (powers.empty() || elapsed_ns - runs.back().cost_ns < kShortestForPowerNs) return;
  const double watts = row.figures["power_w"] = median(powers);
  if (static_cast<double>(busy_ns) < kBusyShare * static_cast<double>(elapsed_ns) || watts <= 0) return;
  for (const Rate& rate : kRates) {
    if (row.figures.contains(rate.key))
      row.figures[std::string(rate.key) + "/W"] = row.figures[rate.key] / watts;
  }
}

}  // namespace clbench
