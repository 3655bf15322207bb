#include "measure/measurement.hpp"

#include "support.hpp"

namespace clbench {

constexpr int64_t kMillisecond = 1'000'000;

TEST(Runs, FillATenthOfASecondWithinLimits) {
  EXPECT_EQ(choose_runs({}, 2 * kMillisecond, 2 * kMillisecond), 50U);
  EXPECT_EQ(choose_runs({}, 1000, 1000), 200U);
  EXPECT_EQ(choose_runs({}, 50 * kMillisecond, 50 * kMillisecond), 5U);
  EXPECT_EQ(choose_runs({}, 0, 0), 200U);
}

TEST(Runs, ASlowResetSpendsTheBudget) {
  EXPECT_EQ(choose_runs({}, 1000, 100 * kMillisecond), 5U);
  EXPECT_EQ(choose_runs({}, 1000, 60'000 * kMillisecond), 1U);
}

TEST(Runs, AMinimumTimeLiftsTheLimitsButNotABudget) {
  Options options;
  options.min_seconds = 2;
  EXPECT_EQ(choose_runs(options, kMillisecond, kMillisecond), 2000U);
  options.budget_seconds = 1;
  EXPECT_EQ(choose_runs(options, kMillisecond, kMillisecond), 1000U);
  options.iterations = 7777;
  EXPECT_EQ(choose_runs(options, kMillisecond, kMillisecond), 7777U);
}

TEST(Quantile, Interpolates) {
  EXPECT_DOUBLE_EQ(quantile({40, 10, 30, 20}, 0.5), 25);
  EXPECT_DOUBLE_EQ(quantile({40, 10, 30, 20}, 1), 40);
  EXPECT_DOUBLE_EQ(quantile({7}, 0.25), 7);
}

TEST(Ceiling, AppliesToItsShareOfTheWork) {
  Measurement measurement;
  measurement.rate = 30;
  compare_with_ceiling(measurement, {.bytes = 1, .ceiling_share = 0.5}, 60, true);
  EXPECT_DOUBLE_EQ(measurement.counters["peak_percent"], 25);
}

TEST(Flush, DistrustsTheReportedCache) {
  Device gpu;
  gpu.type = "gpu";
  gpu.cache = 4 << 20;  // what an H100 says of its 50 MB
  gpu.memory = gpu.max_allocation = size_t{80} << 30U;
  EXPECT_GT(default_flush_bytes(gpu), 4 * 50'000'000U);
  gpu.memory = 64 << 20;
  EXPECT_LT(default_flush_bytes(gpu), gpu.memory / 2);
}

TEST(Random, IsSeededIrregularAndInRange) {
  const auto data = Random<float>::named("a");
  std::set<float> values;
  for (size_t i = 0; i < 1000; ++i) values.insert(data(i));
  EXPECT_GT(values.size(), 990U);
  EXPECT_THAT(*values.begin(), testing::AllOf(testing::Ge(-1), testing::Lt(-0.9)));
  EXPECT_THAT(*values.rbegin(), testing::AllOf(testing::Gt(0.9), testing::Lt(1)));
  EXPECT_NE(data(5), Random<float>::named("b")(5));
  EXPECT_NE(data(5), data(5 + (size_t{1} << 32U)));
}

}  // namespace clbench
