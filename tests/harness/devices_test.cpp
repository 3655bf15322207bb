#include "device/devices.hpp"

#include "clbench/errors.hpp"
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
    device.name = name;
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

TEST(Devices, NoMatchListsWhatThereIs) {
  EXPECT_THAT([] { choose_device(three_devices(), "2:0"); }, fails_with<UsageError>("1:1  Card H200"));
}

TEST(Devices, AnExtensionIsAWholeWord) {
  EXPECT_TRUE(has_extension("cl_a cl_khr_fp64", "cl_khr_fp64"));
  EXPECT_FALSE(has_extension("cl_khr_fp64_atomics cl_a", "cl_khr_fp64"));
}

TEST(Errors, ShowTheCallAndTheNameOfTheCode) {
  EXPECT_EQ(describe(cl::Error(-5, "clFinish")), "clFinish failed: CL_OUT_OF_RESOURCES (-5)");
  EXPECT_EQ(error_name(-777), "an unknown error (-777)");
}

}  // namespace clbench
