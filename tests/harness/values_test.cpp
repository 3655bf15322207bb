#include "cli/options.hpp"
#include "support.hpp"

namespace clbench {

TEST(Values, ShapesHaveOneToThreeSides) {
  EXPECT_EQ(parse_shapes("--size", "512, 100X200,64x64x8"),
            (std::vector<Shape>{{512}, {100, 200}, {64, 64, 8}}));
}

TEST(Values, ALeadingZeroIsNotOctal) { EXPECT_EQ(parse_count("--flag", "010", 99), 10U); }

TEST(Values, BadShapesNameTheFlag) {
  for (const char* text :
       {"", "0", "-4", "4x", "x4", "4,", "1.5", "1e3", "2x2x2x2", "99999999999999999999"}) {
    EXPECT_THAT([&] { parse_shapes("--size", text); }, fails_with<UsageError>("--size: ")) << text;
  }
}

TEST(Values, BytesTakeBinaryAndDecimalUnits) {
  EXPECT_EQ(parse_bytes("--flag", "77"), 77U);
  EXPECT_EQ(parse_bytes("--flag", "3M"), 3U << 20U);
  EXPECT_EQ(parse_bytes("--flag", "2KiB"), 2048U);
  EXPECT_EQ(parse_bytes("--flag", "2GB"), 2'000'000'000U);
  for (const char* text : {"", "0", "M", "-1", "1.5M", "4 parsecs"}) {
    EXPECT_THROW(parse_bytes("--flag", text), UsageError) << text;
  }
}

TEST(Values, AHugeProductDoesNotWrapRound) {
  EXPECT_THROW(parse_bytes("--flag", "17179869184G"), UsageError);
  EXPECT_EQ(elements(size_t{1} << 32U, size_t{1} << 32U), size_t{1} << 62U);
}

TEST(Values, SecondsAreFiniteAndNotNegative) {
  EXPECT_EQ(parse_seconds("--flag", "0.5"), 0.5);
  EXPECT_EQ(parse_seconds("--flag", "2s"), 2);
  for (const char* text : {"", "-1", "nan", "inf", "0,5", "5ms"}) {
    EXPECT_THROW(parse_seconds("--flag", text), UsageError) << text;
  }
}

}  // namespace clbench
