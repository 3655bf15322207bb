#include "device/devices.hpp"

#include <filesystem>
#include <fstream>

#include "clbench/errors.hpp"
#include "device/identity.hpp"
#include "support.hpp"
#include "support/errors.hpp"

namespace clbench {
namespace {

std::vector<Device> three_devices() {
  std::vector<Device> devices;
  for (const auto& [index, name, type] :
       {std::tuple("0:0", "Some CPU", "cpu"), std::tuple("1:0", "Card H100", "gpu"),
        std::tuple("1:1", "Card H200", "gpu")}) {
    Device& device = devices.emplace_back();
    device.index = index;
    device.name = device.board = name;
    device.platform = device.index < "1" ? "Portable Computing Language" : "Card Maker OpenCL";
    device.type = type;
  }
  return devices;
}

}  // namespace

TEST(Devices, TheDefaultIsTheFirstGpuElseTheCpu) {
  auto devices = three_devices();
  EXPECT_EQ(choose_device(devices, "").index, "1:0");
  devices[1].type = devices[2].type = "other";
  std::swap(devices[0], devices[2]);
  EXPECT_EQ(choose_device(devices, "").index, "0:0");
}

TEST(Devices, AreChosenByTypeIndexOrName) {
  const auto devices = three_devices();
  EXPECT_EQ(choose_device(devices, "CPU").index, "0:0");
  EXPECT_EQ(choose_device(devices, "gpu").index, "1:0");
  EXPECT_EQ(choose_device(devices, "1:1").index, "1:1");
  EXPECT_EQ(choose_device(devices, "h2").index, "1:1");
  EXPECT_EQ(choose_device(devices, "200").index, "1:1");
}

TEST(Devices, ADiscreteGpuComesFirstAndTheOtherIsNamed) {
  auto devices = three_devices();
  devices[1].unified_memory = true;
  for (const char* spec : {"", "gpu", "card", "maker"}) {
    std::string remark;
    EXPECT_EQ(choose_device(devices, spec, &remark).index, "1:1") << spec;
    EXPECT_THAT(remark, testing::HasSubstr("1:0  Card H100")) << spec;
  }
}

TEST(Devices, NoneIsChosenByAccident) {
  auto devices = three_devices();
  devices[2].name = "gfx1030";
  devices[2].board = "Card H10";
  std::string remark;
  EXPECT_EQ(choose_device(devices, "h10", &remark).index, "1:1");
  EXPECT_EQ(choose_device(devices, "portable", &remark).index, "0:0");
  EXPECT_EQ(remark, "");
  EXPECT_EQ(choose_device(devices, "1030", &remark).index, "1:1");
  EXPECT_THAT(remark, testing::HasSubstr("only part of a word"));
  EXPECT_THROW(choose_device(devices, "1"), UsageError);
}

TEST(Devices, AModelSurvivesAnUpdateAndTellsBoardsApart) {
  const auto model = [](const std::string& name, const std::string& board = "", size_t units = 60) {
    return model_of(name, board.empty() ? name : board, units);
  };
  EXPECT_EQ(model("Radeon RX 6600 (radeonsi, navi23, LLVM 17.0.6, DRM 3.57, 6.8.0)"), "Radeon RX 6600");
  EXPECT_EQ(model("pthread-haswell-EPYC"), model("cpu-haswell-EPYC"));
  EXPECT_EQ(model("Intel(R) Arc(TM) A770"), "Intel(R) Arc(TM) A770");
  EXPECT_EQ(model("gfx1030", "Radeon RX 6800"), "Radeon RX 6800");
  EXPECT_EQ(model("gfx90a:xnack-"), "gfx90a, 60 compute units");
  EXPECT_NE(model("gfx1103", "Radeon Graphics", 4), model("gfx1103", "Radeon Graphics", 6));
}

TEST(Devices, EachHasAnIdOfItsOwn) {
  auto devices = three_devices();
  make_ids_distinct(devices);
  EXPECT_EQ((std::set{devices[0].id, devices[1].id, devices[2].id}).size(), 3U);
}

TEST(Devices, AnAmdSlotGivesAnAddressOnlyWhereOneDomainHasIt) {
  const std::filesystem::path bus = testing::TempDir() + "bus" + std::to_string(getpid());
  for (const auto& [address, vendor] : {std::pair("0000:02:00.0", "0x1002"),
                                        {"0001:02:00.0", "0x1002"},
                                        {"0000:03:00.0", "0x8086"},
                                        {"0002:03:00.0", "0x1002"}}) {
    std::filesystem::create_directories(bus / address);
    std::ofstream(bus / address / "vendor") << vendor << '\n';
  }
  EXPECT_EQ(amd_bus_address("02:00.0", bus), "");
  EXPECT_EQ(amd_bus_address("03:00.0", bus), "0002:03:00.0");
  EXPECT_EQ(amd_bus_address("04:00.0", bus), "");
  std::filesystem::remove_all(bus);
}

TEST(Devices, NoMatchListsWhatThereIs) {
  EXPECT_THAT([] { choose_device(three_devices(), "2:0"); }, fails_with<UsageError>("1:1  Card H200"));
}

TEST(Devices, AnExtensionIsAWholeWord) {
  EXPECT_TRUE(has_extension("cl_a cl_khr_fp64", "cl_khr_fp64"));
  EXPECT_FALSE(has_extension("cl_khr_fp64_atomics cl_a", "cl_khr_fp64"));
}

TEST(Errors, ShowTheCallAndTheNameOfTheCode) {
  EXPECT_EQ(message_of(cl::Error(-5, "clFinish")), "clFinish failed: CL_OUT_OF_RESOURCES (-5)");
  EXPECT_EQ(error_name(-777), "an unknown error (-777)");
}

}  // namespace clbench
