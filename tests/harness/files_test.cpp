#include <unistd.h>

#include "clbench/data.hpp"
#include "clbench/errors.hpp"
#include "clbench/files.hpp"
#include "clbench/opencl.hpp"
#include "device/sensors.hpp"
#include "measure/session.hpp"
#include "support.hpp"

namespace clbench {

namespace fs = std::filesystem;

class Files : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  void put(const std::string& path, const std::string& text) const {
    fs::create_directories((folder / path).parent_path());
    write_file(folder / path, text + "\n");
  }

  const fs::path folder = fs::path(testing::TempDir()) / ("clbench-files-" + std::to_string(getpid()));
  const fs::path file = folder / "file";
};

class DataFiles : public Files {
 protected:
  std::string saved(const std::string& name, const std::string& bytes) const {
    write_file(folder / name, bytes);
    return folder / name;
  }

  static std::string npy(const std::string& type, const std::string& shape, const char* fortran = "False") {
    const std::string header =
        fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type, fortran, shape);
    return std::string("\x93NUMPY\x01\0", 8) + static_cast<char>(header.size()) + '\0' + header + four;
  }

  static inline const std::string four{"\1\0\xFE\xFF\3\0\4\0", 8};
};

TEST_F(DataFiles, EachFormatGivesTheSameElements) {
  const std::vector<cl_short> four_shorts = {1, -2, 3, 4};
  EXPECT_EQ(read_array<cl_short>(saved("a.bin", "head" + four), 4), four_shorts);
  EXPECT_EQ(read_array<cl_short>(saved("a.npy", npy("<i2", "2, 2"))), four_shorts);
  EXPECT_EQ(read_array<cl_short>(saved("a.txt", "# note\n 1\t-2\n\n+3 4 # more")), four_shorts);
  EXPECT_EQ(read_array<cl_short>(saved("a.CSV", "\xEF\xBB\xBFx,y\r\n1,-2\r\n\"3\", 4\r\n"), 1), four_shorts);
  EXPECT_EQ(read_array<cl_short2>(saved("a.npy", npy("<i2", "4,"))).at(1).s[0], 3);
  EXPECT_THAT(read_array<float>(saved("a.txt", "0.1;-1e3")), testing::ElementsAre(0.1F, -1000));
}

TEST_F(DataFiles, AFaultNamesTheFileAndTheCause) {
  for (const auto& [path, cause] : std::vector<std::pair<std::string, std::string>>{
           {folder / "absent", "absent: No such file"},
           {saved("empty.bin", ""), "empty.bin: it holds no elements"},
           {saved("odd.bin", "abc"), "odd.bin: its 3 bytes of data are no whole number of elements of 2"},
           {saved("word.txt", "1\n2 1.5"), "word.txt: line 2: '1.5' is no short"},
           {saved("big.txt", "40000"), "'40000' is no short"},
           {saved("commas.csv", "1,5;2,5"), "decimal commas"},
           {saved("type.npy", npy("<f8", "1,")), "type.npy: it holds '<f8', and short is '<i2'"},
           {saved("cut.npy", npy("<i2", "2, 3")), "needs 12 bytes, and it has 8"},
           {saved("order.npy", npy("<i2", "2, 2", "True")), "Fortran order"},
           {saved("other.npy", four), "not in NumPy's format"}}) {
    EXPECT_THAT([file = path] { read_array<cl_short>(file); }, fails_with<std::runtime_error>(cause));
  }
}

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

TEST_F(Files, TheLowestMemoryLimitOfNestedGroupsCounts) {
  put("proc/self/cgroup", "0::/jobs/job:7/step");
  put("sys/fs/cgroup/jobs/job:7/step/memory.max", "max");
  put("sys/fs/cgroup/jobs/job:7/memory.max", "5000");
  put("sys/fs/cgroup/jobs/memory.max", "9000");
  EXPECT_EQ(find_host_memory(folder), 5000U);
  put("proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/unseen");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000");
  EXPECT_EQ(find_host_memory(folder), 3000U);
}

TEST_F(Files, AmdsAndIntelsSensorsAreRead) {
  EXPECT_EQ(sysfs_sensors(folder), nullptr);
  put("amd/hwmon/hwmon3/freq1_input", "2105000000");
  put("amd/hwmon/hwmon3/power1_average", "203000000");
  const Reading amd = sysfs_sensors(folder / "amd")();
  EXPECT_THAT(amd.clock_mhz, testing::Optional(testing::DoubleEq(2105)));
  EXPECT_THAT(amd.power_w, testing::Optional(testing::DoubleEq(203)));
  EXPECT_FALSE(amd.throttle);

  for (const auto& [clock, reason] :
       {std::pair("i915/drm/card1/gt_act_freq_mhz", "i915/drm/card1/gt/gt0/throttle_reason_"),
        std::pair("xe/tile0/gt0/freq0/act_freq", "xe/tile0/gt0/freq0/throttle/reason_")}) {
    const std::string driver = *fs::path(clock).begin();
    put(clock, "1850");
    for (const char* raised : {"status", "pl1"}) put(reason + std::string(raised), "1");
    put(reason + std::string("thermal"), "0");
    put(driver + "/hwmon/hwmon0/energy1_input", "1000");
    const auto sensors = sysfs_sensors(folder / driver);
    EXPECT_FALSE(sensors().power_w);
    put(driver + "/hwmon/hwmon0/energy1_input", "9000");
    const Reading intel = sensors();
    EXPECT_EQ(intel.clock_mhz, 1850);
    EXPECT_GT(intel.power_w, 0);
    EXPECT_EQ(intel.throttle, std::set<std::string>{"power"});
  }
}

TEST_F(Files, FailuresNameTheFileAndTheCause) {
  EXPECT_THAT([&] { read_file(file); }, fails_with<UsageError>(file.string() + ": No such file"));
  EXPECT_THAT([&] { read_file(folder); }, fails_with<UsageError>("Is a directory"));
  EXPECT_THAT([&] { write_file(file / "below", ""); }, fails_with<UsageError>("below: No such file"));
}

}  // namespace clbench
