#include "output/formats.hpp"
#include "output/table.hpp"
#include "support.hpp"
#include "support/text.hpp"

namespace clbench {

TEST(Text, FiguresKeepTheirLeadingDigits) {
  EXPECT_EQ(format_time(5812), "5.812 us");
  EXPECT_EQ(format_time(7.2e12), "7200 s");
  EXPECT_EQ(format_number(43312.4), "43312");
  EXPECT_EQ(format_number(0.012345678), "0.01235");
  EXPECT_EQ(format_number(0.000067), "6.7e-05");
  EXPECT_EQ(format_bytes(48 * 1024), "48 KiB");
}

TEST(Text, TheHashIsFnv1a) { EXPECT_EQ(hash_text("a"), "af63dc4c8601ec8c"); }

TEST(Table, NothingIsWiderThan120Columns) {
  const std::string words = "a very long remark " + std::string(300, 'x') + " and\nanother line";
  Table table({.longest_name = 200});
  std::string text = table.header({nullptr, {{"label", words}}, {{"key", words}}});
  for (const std::string& name : {std::string(73, 'n'), std::string(200, 'n')}) {
    Row row{.run_name = name,
            .iterations = 99999,
            .real_ns = 999.9e6,
            .figures = {{"GFLOPS", 123456.7}, {"peak_percent", 2345.6}, {"noise_percent", 1234.5}},
            .label = words,
            .warnings = {words}};
    text += table.row(row);
    row.iterations = 1'000'000'000;
    row.figures = {{"items_per_second", 999.9e9}};
    for (const auto status : {Outcome::Status::ok, Outcome::Status::failed, Outcome::Status::skipped}) {
      row.outcome = {status, words};
      text += table.row(row);
    }
  }
  for (const std::string& line : split(text, '\n')) EXPECT_LE(line.size(), 120U) << line;
  EXPECT_THAT(text, testing::HasSubstr("999.9 ms  123457 GFLOPS"));
  EXPECT_THAT(text, testing::ContainsRegex("999.9 Gitem/s +1000M"));
}

TEST(Table, WrapsByColumnsAndBetweenCharacters) {
  const auto times = [](size_t count, const std::string& letter) {
    std::string text;
    while (count-- > 0) text += letter;
    return text;
  };
  EXPECT_EQ(wrap("x" + times(130, "é"), 0), "x" + times(119, "é") + "\n" + times(11, "é") + "\n");
  EXPECT_EQ(wrap("x" + times(60, "転"), 0), "x" + times(59, "転") + "\n転\n");
  EXPECT_EQ(fitting("aé転", 3), "aé");
}

TEST(Json, ACounterCannotTakeTheKeyOfAFact) {
  const Json json = to_json(Row{.run_name = "a", .real_ns = 5, .counters = {{"real_time", {7}}}});
  EXPECT_EQ(json["real_time"], 5);
  EXPECT_EQ(json["counter.real_time"], 7);
}

TEST(Table, ControlCharactersCannotReachTheTerminal) { EXPECT_EQ(wrap("a\033[2Jb", 0), "a [2Jb\n"); }

TEST(Csv, QuotesTextAndDefusesFormulas) {
  Csv csv;
  csv.add({.run_name = "a,\"b\"", .label = "=1+1", .quantiles_ns = {1, 2}});
  EXPECT_THAT(csv.text(), testing::EndsWith("\n\"a,\"\"b\"\"\",0,0.0,0.0,ns,,,\"'=1+1\",,,\"[1.0,2.0]\"\n"));
}

}  // namespace clbench
