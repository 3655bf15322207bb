#include <dlfcn.h>

#include <cstdint>

#include <fmt/ranges.h>

#include "device/sensors.hpp"

namespace clbench {
namespace {

class Nvml final : public Sensors {
 public:
  bool open(const Device& device) {
    if (library_ == nullptr || !call("nvmlInit_v2")) return false;
    if (device.uuid.size() == 16) {
      const auto part = [&](size_t first, size_t count) {
        const auto* bytes = reinterpret_cast<const unsigned char*>(device.uuid.data()) + first;
        return fmt::format("{:02x}", fmt::join(bytes, bytes + count, ""));
      };
      const auto uuid =
          fmt::format("GPU-{}-{}-{}-{}-{}", part(0, 4), part(4, 2), part(6, 2), part(8, 2), part(10, 6));
      if (call("nvmlDeviceGetHandleByUUID", uuid.c_str(), &card_)) return true;
    }
    return call("nvmlDeviceGetHandleByPciBusId_v2", device.bus_address.c_str(), &card_);
  }

  Reading read() override {
    constexpr int kMultiprocessorClock = 1;
    Reading reading;
    if (unsigned clock = 0; call("nvmlDeviceGetClockInfo", card_, kMultiprocessorClock, &clock)) {
      reading.clock_mhz = clock;
    }
    // The plain query gives the mean of the last second, which is mostly other rows'.
    if (Field power; call("nvmlDeviceGetFieldValues", card_, 1, &power) && power.status == 0) {
      reading.power_w = static_cast<uint32_t>(power.value) * 1e-3;
    }
    if (unsigned long long bits = 0; call("nvmlDeviceGetCurrentClocksThrottleReasons", card_, &bits)) {
      auto& reasons = reading.throttle.emplace();
      if ((bits & 0x84U) != 0) reasons.insert("power");
      if ((bits & 0x60U) != 0) reasons.insert("thermal");
      if ((bits & 0xC8U) == 0x08U) reasons.insert("hardware");  // a slowdown that gives no cause
    }
    return reading;
  }

 private:
  // nvmlFieldValue_t, asking for the present power in milliwatts.
  struct Field {
    unsigned id = 186;
    unsigned scope = 0;
    int64_t timestamp = 0;
    int64_t latency = 0;
    int type = 0;
    int status = 0;
    uint64_t value = 0;
  };

  template <class... Args>
  bool call(const char* name, Args... args) const {
    const auto function = reinterpret_cast<int (*)(Args...)>(dlsym(library_, name));
    return function != nullptr && function(args...) == 0;
  }

  void* library_ = dlopen("libnvidia-ml.so.1", RTLD_LAZY);  // for the life of the process
  void* card_ = nullptr;
};

}  // namespace

std::unique_ptr<Sensors> nvml_sensors(const Device& device) {
  auto sensors = std::make_unique<Nvml>();
  return sensors->open(device) ? std::move(sensors) : nullptr;
}

}  // namespace clbench
