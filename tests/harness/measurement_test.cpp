#include "measure/measurement.hpp"

#include "measure/ceilings.hpp"
#include "measure/series.hpp"
#include "support.hpp"
#include "support/statistics.hpp"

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
  Timing options;
  options.min_seconds = 2;
  EXPECT_EQ(choose_runs(options, kMillisecond, kMillisecond), 2000U);
  options.budget_seconds = 1;
  EXPECT_EQ(choose_runs(options, kMillisecond, kMillisecond), 1000U);
  options.iterations = 7777;
  EXPECT_EQ(choose_runs(options, kMillisecond, kMillisecond), 7777U);
}

namespace {

// The times that count, when run number i takes `time(i)` nanoseconds and the closing run is added.
std::vector<double> paced(const Schedule& schedule, const std::function<double(size_t)>& time) {
  Pacer pacer(schedule);
  std::vector<double> times;
  for (bool more = true; more;) {
    more = pacer.wants_more();
    pacer.add(times.emplace_back(time(times.size())), kMillisecond);
  }
  return {times.begin() + static_cast<std::ptrdiff_t>(pacer.unsettled()), times.end()};
}

auto scattered(double share) {
  return [share](size_t i) { return 1000 * (1 + share * Random<double>()(i)); };
}

}  // namespace

TEST(Pacing, TheNoiseChoosesTheNumberOfRuns) {
  Schedule schedule{.runs = 100, .adaptive = true, .budget_ns = 500 * kMillisecond};
  EXPECT_EQ(paced(schedule, scattered(0.001)).size(), 30U);
  EXPECT_EQ(paced(schedule, scattered(0.03)).size(), 100U);
  EXPECT_EQ(paced(schedule, scattered(0.5)).size(), 200U);
  EXPECT_EQ(paced(schedule, [](size_t i) { return 1000.0 + 10.0 * i; }).size(),
            100U);  // a trend is not noise
  schedule.heavy = true;
  EXPECT_EQ(paced(schedule, scattered(0.001)).size(), 100U);
  schedule.budget_ns = 120 * kMillisecond;
  EXPECT_EQ(paced(schedule, scattered(0.5)).size(), 120U);
}

TEST(Pacing, ARowThatThrottlesIsTimedOverAWholeSwing) {
  // A run costs a millisecond. After a start at full speed, a quarter of each second is slower still.
  const auto swinging = [](size_t phase) {
    return [phase](size_t ms) { return ms < 40 ? 1000 : (ms + phase) % 1000 < 750 ? 1050 : 1250; };
  };
  Schedule schedule{.runs = 40, .adaptive = true, .budget_ns = 500 * kMillisecond};
  EXPECT_EQ(median(paced(schedule, swinging(0))), 1000);
  schedule.settle = true;
  for (const size_t phase : {0U, 200U, 450U}) {
    const auto times = paced(schedule, swinging(phase));
    EXPECT_NEAR(std::ranges::count(times, 1050), 750, 1);
    EXPECT_NEAR(std::ranges::count(times, 1250), 250, 1);
  }
  EXPECT_EQ(paced(schedule, scattered(0.004)).size(), 301U);  // a steady row keeps the runs that showed it
  schedule.fastest_ns = 950;                                  // but this one slowed down during its warm-up
  EXPECT_EQ(paced(schedule, scattered(0.004)).size(), 1001U);
  schedule.adaptive = false;
  EXPECT_THAT(paced(schedule, swinging(0)), testing::AllOf(testing::SizeIs(40), testing::Each(1050)));
}

TEST(Commands, AreToldApartByNameCodeAndWorkGroup) {
  const auto code = std::make_shared<Kernel::Code>(Kernel::Code{.hash = "abc"});
  const auto launch = [&](uint64_t length, size_t global, size_t local) {
    return Span{.start = 10, .end = 10 + length, .name = "k", .code = code, .grid = {global, local}};
  };
  CommandTimes times;
  for (const uint64_t scale : {100U, 1U, 3U, 2U}) {
    times.add({launch(10 * scale, 64, 8),
               {.start = 5, .end = 6, .name = "upload"},
               launch(30 * scale, 128, 8),
               launch(7, 64, 4)});
  }
  const auto commands = times.medians(1);
  ASSERT_EQ(commands.size(), 3U);
  EXPECT_EQ(commands[0].count, 2U);
  EXPECT_EQ(commands[0].time_ns, 40);
  EXPECT_THAT(commands[0].global, testing::ElementsAre(128));
  EXPECT_FALSE(commands[1].code);
  EXPECT_THAT(commands[2].local, testing::ElementsAre(4));
}

TEST(Names, AreMadeOfTheAxes) {
  Case item;
  item.rename("Blur/box").axis("type", "float").axis("width", size_t{640}).axis("sigma", 1.5);
  EXPECT_EQ(item.name, "Blur/box/float/width:640/sigma:1.5");
  EXPECT_THAT([&] { item.axis("width", 1); }, fails_with<UsageError>("two axes named width"));
}

TEST(Names, AWholeNameGivesItsParts) {
  Case item;
  item.rename("Blur/box/float/width:640/7");
  EXPECT_EQ(item.family + " " + item.variant, "Blur box");
  ASSERT_EQ(item.axes.size(), 3U);
  EXPECT_EQ(item.axes[0].name + std::get<std::string>(item.axes[0].value), "arg0float");
  EXPECT_EQ(std::get<int64_t>(item.axes[1].value), 640);
  EXPECT_EQ(item.axes[2].name, "arg2");
  EXPECT_EQ(item.rename("Blur/n:5").variant, "");
}

TEST(Quantile, Interpolates) {
  EXPECT_DOUBLE_EQ(quantile({40, 10, 30, 20}, 0.5), 25);
  EXPECT_DOUBLE_EQ(quantile({40, 10, 30, 20}, 1), 40);
  EXPECT_DOUBLE_EQ(quantile({7}, 0.25), 7);
}

TEST(Ceiling, AppliesToItsShareOfTheWork) {
  Row row{.run_name = "", .real_ns = 10};
  row.workload.emplace().work = {.bytes = 300, .flops = 900, .ceiling_share = 0.5};
  Ceiling{60, kRates[1]}.compare(row, 0);
  EXPECT_DOUBLE_EQ(row.figures["peak_percent"], 25);
  Ceiling{60, kRates[0]}.compare(row, 0);
  EXPECT_DOUBLE_EQ(row.figures["peak_percent"], 75);
}

TEST(Ceiling, BindsArithmeticMoreTightlyThanBandwidth) {
  const auto warns = [](const Rate& rate, double amount) {
    Row row{.run_name = "", .real_ns = 1};
    row.workload.emplace().work = {.bytes = amount, .flops = amount};
    Ceiling{100, rate}.compare(row, 0);
    return !row.warnings.empty();
  };
  EXPECT_FALSE(warns(kRates[0], 105));
  EXPECT_TRUE(warns(kRates[0], 128));
  EXPECT_FALSE(warns(kRates[1], 128));
  EXPECT_TRUE(warns(kRates[1], 160));
}

TEST(Ceiling, BlamesCachedWritesOnlyWhereItCountsWrites) {
  const auto remark = [](const char* ceiling) {
    Row row{.run_name = "", .real_ns = 1};
    row.item.emplace().ceiling = ceiling;
    Workload& workload = row.workload.emplace();
    workload.work = {.bytes = 110}, workload.cold = true;
    Ceiling{100, kRates[1]}.compare(row, 1000);
    return row.remark;
  };
  EXPECT_THAT(remark("copy"), testing::HasSubstr("last writes"));
  EXPECT_EQ(remark("read"), "");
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
