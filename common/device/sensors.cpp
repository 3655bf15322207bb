#include "device/sensors.hpp"

#include <dlfcn.h>
#include <glob.h>

#include <cstdint>
#include <fstream>
#include <vector>

#include <fmt/format.h>

#include "support/clock.hpp"

namespace clbench {
namespace {

namespace fs = std::filesystem;

// nvmlFieldValue_t, asking for the present power in milliwatts.
struct PowerField {
  unsigned id = 186;
  unsigned scope = 0;
  int64_t timestamp = 0;
  int64_t latency = 0;
  int type = 0;
  int status = 0;
  uint64_t value = 0;
};

template <class... Args>
bool nvml(const char* name, Args... args) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  const auto function =
      reinterpret_cast<int (*)(Args...)>(library == nullptr ? nullptr : dlsym(library, name));
  return function != nullptr && function(args...) == 0;
}

Reading read_card(void* card) {
  constexpr int kMultiprocessorClock = 1;
  Reading reading;
  if (unsigned clock = 0; nvml("nvmlDeviceGetClockInfo", card, kMultiprocessorClock, &clock)) {
    reading.clock_mhz = clock;
  }
  // The plain query gives the mean of the last second, which is mostly other rows'.
  if (PowerField power; nvml("nvmlDeviceGetFieldValues", card, 1, &power) && power.status == 0) {
    reading.power_w = static_cast<uint32_t>(power.value) * 1e-3;
  }
  if (unsigned long long bits = 0; nvml("nvmlDeviceGetCurrentClocksThrottleReasons", card, &bits)) {
    auto& reasons = reading.throttle.emplace();
    if ((bits & 0x84U) != 0) reasons.insert("power");
    if ((bits & 0x60U) != 0) reasons.insert("thermal");
    if ((bits & 0xC8U) == 0x08U) reasons.insert("hardware");  // a slowdown that gives no cause
  }
  return reading;
}

std::string nvml_uuid(const std::string& bytes) {
  std::string text = "GPU";
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", static_cast<unsigned char>(bytes[i]));
  }
  return text;
}

Sensors nvml_sensors(const Device& device) {
  void* card = nullptr;
  const bool found =
      nvml("nvmlInit_v2") && (nvml("nvmlDeviceGetHandleByUUID", nvml_uuid(device.uuid).c_str(), &card) ||
                              nvml("nvmlDeviceGetHandleByPciBusId_v2", device.bus_address.c_str(), &card));
  return found ? std::bind_front(read_card, card) : Sensors();
}

std::vector<fs::path> matching(const fs::path& folder, const char* pattern) {
  glob_t found{};
  glob((folder / pattern).c_str(), GLOB_BRACE, nullptr, &found);
  std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

// Of the first file that can be read.
std::optional<double> number_in(const std::vector<fs::path>& files, double scale) {
  for (const fs::path& file : files) {
    if (uint64_t value = 0; std::ifstream(file) >> value) return static_cast<double>(value) * scale;
  }
  return std::nullopt;
}

// The files of Linux's amdgpu, i915 and xe drivers. amdgpu has no file for its reasons to throttle.
class Sysfs {
 public:
  explicit Sysfs(const fs::path& folder)
      : hertz_(matching(folder, "hwmon/*/freq1_input")),
        megahertz_(matching(folder, "{drm/card*/gt_act_freq_mhz,tile0/gt0/freq0/act_freq}")),
        microwatts_(matching(folder, "hwmon/*/power1_{input,average}")),
        microjoules_(matching(folder, "hwmon/*/energy[12]_input")),
        reasons_(matching(folder, "{drm/card*/gt/gt0/throttle_,tile0/gt0/freq0/throttle/}reason_*")) {}

  [[nodiscard]] bool has_any() const {
    return !hertz_.empty() || !megahertz_.empty() || !microwatts_.empty();
  }

  Reading operator()() {
    Reading reading{hertz_.empty() ? number_in(megahertz_, 1) : number_in(hertz_, 1e-6),
                    microwatts_.empty() ? power_since_last() : number_in(microwatts_, 1e-6)};
    if (reading.clock_mhz == 0) reading.clock_mhz.reset();  // asleep
    if (!reasons_.empty()) reading.throttle.emplace();
    for (const fs::path& file : reasons_) {
      const std::string name = file.filename();
      const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
      if (has("status") || number_in({file}, 1) != 1) continue;
      reading.throttle->insert(has("_pl")                                  ? "power"
                               : has("therm") || has("hot") || has("ratl") ? "thermal"
                                                                           : "hardware");
    }
    return reading;
  }

 private:
  std::optional<double> power_since_last() {
    const auto before = std::exchange(joules_, number_in(microjoules_, 1e-6));
    const int64_t before_ns = std::exchange(read_ns_, now_ns());
    if (!before || !joules_ || *joules_ <= *before) return std::nullopt;
    return (*joules_ - *before) * 1e9 / static_cast<double>(read_ns_ - before_ns);
  }

  std::vector<fs::path> hertz_;
  std::vector<fs::path> megahertz_;
  std::vector<fs::path> microwatts_;
  std::vector<fs::path> microjoules_;
  std::vector<fs::path> reasons_;
  std::optional<double> joules_;
  int64_t read_ns_ = 0;
};

}  // namespace

Sensors find_sensors(const Device& device) {
  if (device.nvidia_sm != 0) return nvml_sensors(device);
  return device.bus_address.empty() ? nullptr : sysfs_sensors("/sys/bus/pci/devices/" + device.bus_address);
}

Sensors sysfs_sensors(const fs::path& folder) {
  const Sysfs sensors(folder);
  return sensors.has_any() ? sensors : Sensors();
}

}  // namespace clbench
