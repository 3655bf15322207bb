#include "clbench/files.hpp"

#include <unistd.h>

#include "clbench/errors.hpp"
#include "support.hpp"

namespace clbench {

namespace fs = std::filesystem;

class Files : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  const fs::path folder = fs::path(testing::TempDir()) / ("clbench-files-" + std::to_string(getpid()));
  const fs::path file = folder / "file";
};

TEST_F(Files, TextIsTheSameFromAnyEditor) {
  using std::string_view_literals::operator""sv;
  for (const auto saved : {"\xC3\xA9\nb"sv, "\xEF\xBB\xBF\xC3\xA9\r\nb"sv, "\xC3\xA9\rb"sv,
                           "\xFF\xFE\xE9\0\r\0\n\0b\0"sv, "\xFE\xFF\0\xE9\0\n\0b"sv}) {
    write_file(file, saved);
    EXPECT_EQ(read_text(file), "\xC3\xA9\nb");
  }
}

TEST_F(Files, WritingKeepsALinkAndThePermissions) {
  write_file(file, "old");
  fs::permissions(file, fs::perms::owner_all);
  fs::create_symlink("file", folder / "link");
  write_file(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(file), "new");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_all);
}

TEST_F(Files, AskingWhetherOneIsWritableLeavesNoTrace) {
  require_writable(file);
  EXPECT_TRUE(fs::is_empty(folder));
}

TEST_F(Files, FailuresNameTheFileAndTheCause) {
  EXPECT_THAT([&] { read_file(file); }, fails_with<UsageError>(file.string() + ": No such file"));
  EXPECT_THAT([&] { read_file(folder); }, fails_with<UsageError>("Is a directory"));
  EXPECT_THAT([&] { write_file(file / "below", ""); }, fails_with<UsageError>("below: No such file"));
}

}  // namespace clbench
