#include "device/identity.hpp"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <span>
#include <vector>

#include "support/text.hpp"

namespace clbench {
namespace {

// Queries of extensions, which older headers lack.
constexpr cl_device_info kUuid = 0x106A;
constexpr cl_device_info kBusInfo = 0x410F;
constexpr cl_device_info kAmdTopology = 0x4037;
constexpr cl_device_info kAmdBoard = 0x4038;

// These two give zeros, or no text, where the driver does not answer.
template <class T>
T device_value(cl_device_id device, cl_device_info which, const Queries& queries) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
  return queries.device_info(device, which, sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T{};
}

template <class Query, class Object>
std::string queried_text(Query query, Object object, cl_uint which) {
  size_t size = 0;
  query(object, which, 0, nullptr, &size);
  std::string text(size, '\0');
  return query(object, which, size, text.data(), nullptr) == CL_SUCCESS ? trim(text) : "";
}

std::string bus_address(cl_device_id device, const std::string& extensions, const Queries& queries) {
  std::array<char, 40> text{};
  std::array<cl_uint, 4> place{};
  if (has_extension(extensions, "cl_khr_pci_bus_info") &&
      queries.device_info(device, kBusInfo, sizeof place, &place, nullptr) == CL_SUCCESS) {
    std::snprintf(text.data(), text.size(), "%04x:%02x:%02x.%x", place[0], place[1], place[2], place[3]);
    return text.data();
  }
  if (!has_extension(extensions, "cl_amd_device_attribute_query")) return "";
  const auto topology = device_value<std::array<cl_uchar, 24>>(device, kAmdTopology, queries);
  std::snprintf(text.data(), text.size(), "%02x:%02x.%x", topology[21], topology[22], topology[23]);
  return topology[0] == 1 ? amd_bus_address(text.data()) : "";
}

// NVIDIA's UUID is the card's own, wherever it is plugged in. Others may be made of the model and the slot.
// A place is the last resort, since a scheduler shows each job its card as the first.
std::string card_id(const DeviceIdentity& card, size_t place) {
  if (card.platform.starts_with("NVIDIA") && !card.uuid.empty()) return hash_text(card.name + card.uuid);
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const std::string slot = card.bus_address.empty() ? ':' + std::to_string(place) : card.bus_address;
  return hash_text(card.name + card.uuid + host.data() + card.platform + slot);
}

}  // namespace

DeviceIdentity identify(cl_device_id device, const Queries& queries) {
  const auto text = [&](cl_device_info which) { return queried_text(queries.device_info, device, which); };
  const std::string extensions = text(CL_DEVICE_EXTENSIONS);
  const auto type = device_value<cl_device_type>(device, CL_DEVICE_TYPE, queries);
  auto* const platform = device_value<cl_platform_id>(device, CL_DEVICE_PLATFORM, queries);
  DeviceIdentity card;
  card.name = text(CL_DEVICE_NAME);
  if (has_extension(extensions, "cl_amd_device_attribute_query")) card.board = text(kAmdBoard);
  if (card.board.empty()) card.board = card.name;
  card.model =
      model_of(card.name, card.board, device_value<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS, queries));
  card.type = (type & CL_DEVICE_TYPE_GPU) != 0 ? "gpu" : (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu" : "other";
  card.platform = queried_text(queries.platform_info, platform, CL_PLATFORM_NAME);
  card.driver = text(CL_DRIVER_VERSION);
  card.version = text(CL_DEVICE_VERSION);
  if (card.type != "cpu") card.bus_address = bus_address(device, extensions, queries);
  if (card.type != "cpu" && has_extension(extensions, "cl_khr_device_uuid")) {
    const auto uuid = device_value<std::array<char, 16>>(device, kUuid, queries);
    if (uuid != decltype(uuid){}) card.uuid.assign(uuid.begin(), uuid.end());
  }
  card.id = card_id(card, place_of(device, queries));
  return card;
}

size_t place_of(cl_device_id device, const Queries& queries) {
  while (auto* parent = device_value<cl_device_id>(device, CL_DEVICE_PARENT_DEVICE, queries)) device = parent;
  auto* const platform = device_value<cl_platform_id>(device, CL_DEVICE_PLATFORM, queries);
  std::array<cl_device_id, 256> all{};
  queries.device_ids(platform, CL_DEVICE_TYPE_ALL, all.size(), all.data(), nullptr);
  return std::ranges::find(all, device) - all.begin();
}

bool has_extension(const std::string& extensions, const std::string& wanted) {
  return (' ' + extensions + ' ').find(' ' + wanted + ' ') != std::string::npos;
}

std::string amd_bus_address(const std::string& slot, const std::string& devices) {
  std::vector<std::string> found;
  glob_t matches{};
  glob((devices + "/*:" + slot).c_str(), 0, nullptr, &matches);
  for (const std::string folder : std::span(matches.gl_pathv, matches.gl_pathc)) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen((folder + "/vendor").c_str(), "re"),
                                                     std::fclose);
    unsigned vendor = 0;
    if (file && std::fscanf(file.get(), "%x", &vendor) == 1 && vendor == 0x1002)
      found.push_back(folder.substr(devices.size() + 1));
  }
  globfree(&matches);
  return found.size() == 1 ? found.front() : "";
}

std::string model_of(const std::string& name, const std::string& board, size_t compute_units) {
  // Mesa: "AMD Radeon RX 6600 (radeonsi, navi23, LLVM 17.0.6, DRM 3.57, 6.8.0)". PoCL renamed its driver.
  const size_t versions = std::min(board.find("LLVM "), board.find("DRM "));
  std::string model = board.substr(0, versions == std::string::npos ? versions : board.rfind(" (", versions));
  if (model.starts_with("pthread-")) model.replace(0, std::string_view("pthread").size(), "cpu");
  // AMD names a device by its instruction set, and many a board just "AMD Radeon Graphics".
  const bool says_which = board != name && model.find_first_of("0123456789") != std::string::npos;
  if (!name.starts_with("gfx") || says_which) return model;
  const std::string chip = name.substr(0, name.find(':'));
  return (board == name ? "" : model + ", ") + chip + ", " + std::to_string(compute_units) + " compute units";
}

}  // namespace clbench
