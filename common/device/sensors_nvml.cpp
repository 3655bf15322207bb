#include <dlfcn.h>

#include <cstdint>

#include <fmt/format.h>

#include "device/sensors.hpp"

namespace clbench {
namespace {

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

}  // namespace

Sensors nvml_sensors(const Device& device) {
  void* card = nullptr;
  const bool found =
      nvml("nvmlInit_v2") && (nvml("nvmlDeviceGetHandleByUUID", nvml_uuid(device.uuid).c_str(), &card) ||
                              nvml("nvmlDeviceGetHandleByPciBusId_v2", device.bus_address.c_str(), &card));
  return found ? std::bind_front(read_card, card) : Sensors();
}

}  // namespace clbench
