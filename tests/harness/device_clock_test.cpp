#include "measure/series.hpp"
#include "measure/timeline.hpp"
#include "support.hpp"

namespace clbench {
namespace {

// Kernels about 1.5 ms apart, each of which starts 7 us into the `window` that the host sees.
DeviceClock audited(const std::function<uint64_t(int64_t)>& stamp, int64_t resolution = 1,
                    int64_t window = 20'000) {
  std::vector<Sighting> sightings;
  for (int64_t i = 0, now = 0; i < 6; ++i, now += window + 1'500'000 + 137 * i) {
    sightings.push_back({now, stamp(now + 7000), now + window});
  }
  return audit_clock(sightings, resolution);
}

}  // namespace

TEST(Clock, ASoundOnePassesHoweverBusyTheHost) {
  EXPECT_EQ(audited([](int64_t ns) { return ns + 123'456'789; }).fault, "");
  EXPECT_EQ(audited([](int64_t ns) { return ns; }, 1, 900'000'000).fault, "");
  EXPECT_EQ(audited([](int64_t ns) { return ns + (ns > 4e6 ? 5'000'000 : 0); }).fault, "");  // one reset
}

TEST(Clock, OneThatIsStoppedSlowOrFastFails) {
  EXPECT_THAT(audited([](int64_t) { return 2; }).fault, testing::HasSubstr("moved by 0.000 ns in 1.5"));
  EXPECT_NE(audited([](int64_t ns) { return ns * 9 / 10; }).fault, "");
  EXPECT_NE(audited([](int64_t ns) { return ns * 11 / 10; }).fault, "");
}

TEST(Clock, TheStatedTickCountsOnlyIfTheStampsKeepToIt) {
  EXPECT_EQ(audited([](int64_t ns) { return ns / 1000 * 1000; }, 1000).tick_ns, 1000);
  EXPECT_EQ(audited([](int64_t ns) { return ns / 32 * 32; }, 1000).tick_ns, 1);
}

TEST(Clock, RunsOfFewTicksGiveATimeBetweenTwo) {
  const std::vector<double> times = {2000, 3000, 2000, 3000, 2000, 50000};
  EXPECT_EQ(typical_time(times, 1000), 2400);
  EXPECT_EQ(typical_time(times, 1), 2500);
}

TEST(State, PowerNeedsALongAndBusyRow) {
  const auto row_after = [](int64_t milliseconds, double busy_share) {
    std::vector<Sample> runs;
    for (int64_t ms = 0; ms <= milliseconds; ms += 10) {
      Sample& run = runs.emplace_back();
      run.cost_ns = 10'000'000;
      run.time_ns = std::llround(1e7 * busy_share);
      run.reading = {1700, ms < 200 ? 100 : 700, std::set<std::string>{ms < 30 ? "thermal" : "power"}};
    }
    Row row{.run_name = "", .figures = {{"GFLOPS", 56000}}};
    add_device_state(row, runs);
    return row;
  };
  using Figures = std::map<std::string, double>;
  EXPECT_EQ(row_after(300, 1).figures, (Figures{{"GFLOPS", 56000}, {"clock_mhz", 1700}}));
  EXPECT_EQ(row_after(300, 1).throttle, "power");
  EXPECT_EQ(row_after(600, 0.5).figures, (Figures{{"GFLOPS", 56000}, {"clock_mhz", 1700}, {"power_w", 700}}));
  EXPECT_EQ(row_after(600, 0.9).figures.at("GFLOPS/W"), 80);
}

}  // namespace clbench
