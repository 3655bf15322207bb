#include <sstream>

#include "output/csv.hpp"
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
  const Table table(200, "", false);
  std::string text = table.header({{"device", words}, {"label", words}});
  for (const std::string& name : {std::string(73, 'n'), std::string(200, 'n')}) {
    const Json row = {{"name", name},        {"real_time", 999.9e6},   {"GFLOPS", 123456.7},
                      {"iterations", 99999}, {"peak_percent", 2345.6}, {"noise_percent", 1234.5}};
    for (const Json& extra : {Json{{"label", words}}, Json{{"warning", words}},
                              Json{{"error_occurred", true}, {"error_message", words}},
                              Json{{"skipped", true}, {"skip_message", words}}}) {
      Json whole = row;
      whole.update(extra);
      text += table.row(whole);
    }
  }
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 120U) << line;
  EXPECT_THAT(text, testing::HasSubstr("999.9 ms  123457 GFLOPS"));
}

TEST(Table, ControlCharactersCannotReachTheTerminal) { EXPECT_EQ(wrap("a\033[2Jb", 0), "a [2Jb\n"); }

TEST(Csv, QuotesTextAndDefusesFormulas) {
  const Json rows = Json::array({{{"name", "a,\"b\""}, {"label", "=1+1"}}});
  EXPECT_THAT(to_csv(rows), testing::EndsWith("\n\"a,\"\"b\"\"\",,,,,,,\"'=1+1\",,\n"));
}

}  // namespace clbench
