#include "clbench/parallel.hpp"

#include "support.hpp"

namespace clbench {

TEST(Parallel, VisitsEachIndexOnce) {
  for (const size_t count : {0U, 1U, 1001U}) {
    std::vector<int> visits(count);
    parallel_for(count, 10, [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) ++visits[i];
    });
    EXPECT_THAT(visits, testing::Each(1));
  }
}

TEST(Parallel, TheLowestRangesExceptionComesOut) {
  const auto fail = [](size_t first, size_t) { throw std::runtime_error("from " + std::to_string(first)); };
  EXPECT_THAT([&] { parallel_for(1000, 1, fail); }, fails_with<std::runtime_error>("from 0"));
}

}  // namespace clbench
