#include "device/identity.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>

#include <fmt/ranges.h>

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

// Queries of extensions, which older headers lack.
constexpr cl_device_info kUuid = 0x106A;
constexpr cl_device_info kBusInfo = 0x410F;
constexpr cl_device_info kAmdTopology = 0x4037;
constexpr cl_device_info kAmdBoard = 0x4038;

template <class T>
std::optional<T> raw_info(const Device& device, cl_device_info query) {
  T value{};
  if (clGetDeviceInfo(device.handle(), query, sizeof value, &value, nullptr) != CL_SUCCESS)
    return std::nullopt;
  return value;
}

std::string bus_address(const Device& device, const std::string& extensions) {
  if (has_extension(extensions, "cl_khr_pci_bus_info")) {
    if (const auto place = raw_info<std::array<cl_uint, 4>>(device, kBusInfo)) {
      return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", (*place)[0], (*place)[1], (*place)[2], (*place)[3]);
    }
  }
  if (!has_extension(extensions, "cl_amd_device_attribute_query")) return "";
  const auto topology = raw_info<std::array<cl_uchar, 24>>(device, kAmdTopology);
  if (!topology || topology->front() != 1) return "";
  return amd_bus_address(
      fmt::format("{:02x}:{:02x}.{:x}", (*topology)[21], (*topology)[22], (*topology)[23]));
}

std::string host_name() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

}  // namespace

bool has_extension(const std::string& extensions, const std::string& wanted) {
  return (" " + extensions + " ").find(" " + wanted + " ") != std::string::npos;
}

std::string amd_bus_address(const std::string& slot, const std::filesystem::path& devices) {
  std::vector<std::string> found;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(devices, absent)) {
    const std::string address = entry.path().filename();
    std::string vendor;
    if (address.ends_with(":" + slot)) std::ifstream(entry.path() / "vendor") >> vendor;
    if (vendor == "0x1002") found.push_back(address);
  }
  return found.size() == 1 ? found.front() : "";
}

std::string model_of(const Device& device) {
  // Mesa: "AMD Radeon RX 6600 (radeonsi, navi23, LLVM 17.0.6, DRM 3.57, 6.8.0)". PoCL renamed its driver.
  static const Pattern versions(R"( \([^()]*\b(LLVM|DRM) \d[^()]*\))");
  std::string model = versions.replace(device.board, "");
  if (model.starts_with("pthread-")) model.replace(0, std::string_view("pthread").size(), "cpu");
  // AMD names a device by its instruction set, and many a board just "AMD Radeon Graphics".
  const bool says_which =
      device.board != device.name && model.find_first_of("0123456789") != std::string::npos;
  if (!device.name.starts_with("gfx") || says_which) return model;
  const std::string chip = device.name.substr(0, device.name.find(':'));
  return fmt::format("{}{}, {} compute units", device.board == device.name ? "" : model + ", ", chip,
                     device.compute_units);
}

void identify(Device& device, const std::string& extensions) {
  if (has_extension(extensions, "cl_amd_device_attribute_query")) {
    device.board =
        trim(raw_info<std::array<char, 256>>(device, kAmdBoard).value_or(std::array<char, 256>()).data());
  }
  if (device.board.empty()) device.board = device.name;
  device.model = model_of(device);
  if (!device.is_cpu()) {
    device.bus_address = bus_address(device, extensions);
    const auto uuid = has_extension(extensions, "cl_khr_device_uuid")
                          ? raw_info<std::array<char, 16>>(device, kUuid)
                          : std::nullopt;
    if (uuid && std::ranges::count(*uuid, 0) != std::ssize(*uuid))
      device.uuid.assign(uuid->begin(), uuid->end());
  }
  // NVIDIA's UUID is the card's own, wherever it is plugged in. Others may be made of the model and the slot.
  // An index is the last resort, since a scheduler shows each job its card as the first.
  std::string where = device.uuid;
  if (device.nvidia_sm == 0 || device.uuid.empty()) {
    where += host_name() + device.platform +
             (device.bus_address.empty() ? device.index.substr(device.index.find(':')) : device.bus_address);
  }
  device.id = hash_text(device.name + where);
}

void make_ids_distinct(std::vector<Device>& devices) {
  for (auto device = devices.begin(); device != devices.end(); ++device) {
    if (std::ranges::count(devices.begin(), device, device->id, &Device::id) == 0) continue;
    device->id = hash_text(device->id + device->index);
  }
}

}  // namespace clbench
