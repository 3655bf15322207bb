#include "measure/timeline.hpp"

#include "clbench/overlap.hpp"
#include "measure/stopwatch.hpp"
#include "support.hpp"

namespace clbench {

TEST(Timeline, OverlappingCommandsAreNotSummed) {
  EXPECT_EQ(duration_ns({{.start = 150, .end = 400}, {.start = 100, .end = 300}, {.start = 120, .end = 130}}),
            300);
}

TEST(Timeline, StampsPastTheRangeOfADoubleStayExact) {
  constexpr uint64_t kLate = (uint64_t{1} << 63U) + 1;
  EXPECT_EQ(duration_ns({{.start = kLate, .end = kLate + 3}}), 3);
}

TEST(Timeline, NonsenseIsRefused) {
  const auto duration_of = [](const Timeline& timeline) { return [timeline] { duration_ns(timeline); }; };
  EXPECT_THAT(duration_of({{.start = 9, .end = 5}}), fails_with<std::runtime_error>("make no sense"));
  EXPECT_THAT(duration_of({Span{}}), fails_with<std::runtime_error>("make no sense"));
}

TEST(Timeline, AGapIsTheHostsOnlyUntilTheCommandArrives) {
  const Span first{.start = 100, .end = 200, .queued = 10};
  EXPECT_EQ(host_wait_ns({first, {.start = 500, .end = 600, .queued = 20}}), 0);
  EXPECT_EQ(host_wait_ns({first, {.start = 500, .end = 600, .queued = 450}}), 250);
}

TEST(Timeline, ADriverThatSubmitsLateKeepsTheDeviceWaitingToo) {
  const Timeline timeline = {{.start = 100, .end = 200, .queued = 10, .submitted = 90},
                             {.start = 500, .end = 600, .queued = 20, .submitted = 480}};
  EXPECT_EQ(host_wait_ns(timeline, &Span::submitted), 280);
}

TEST(Timeline, ALibraryThatReturnsEarlyDidNotKeepTheDeviceWaiting) {
  EXPECT_EQ(host_wait_ns({{.start = 100, .end = 1100, .queued = 10, .closed = 150}}), 0);
  EXPECT_EQ(host_wait_ns({{.start = 100, .end = 1100, .queued = 10, .closed = 1000}}), 900);
}

TEST(Timeline, OccupancySplitsTheRun) {
  auto shares = overlap_counters(
      intervals({{.start = 100, .end = 150}, {.start = 130, .end = 160}, {.start = 190, .end = 200}}));
  EXPECT_DOUBLE_EQ(shares["overlap_percent"], 20);
  EXPECT_DOUBLE_EQ(shares["idle_percent"], 30);
}

TEST(Delay, OutlastsTheHostButIsBounded) {
  EXPECT_GT(Stopwatch::delay_for(0), 0);
  EXPECT_GT(Stopwatch::delay_for(3'000'000), 3'000'000);
  EXPECT_EQ(Stopwatch::delay_for(60'000'000'000), 20'000'000);
}

}  // namespace clbench
