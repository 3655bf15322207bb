#include "devices.hpp"

#include "device/identity.hpp"

namespace clbench::layer {

std::string describe_device(cl_device_id device) {
  const Queries queries{driver().clGetDeviceInfo, driver().clGetPlatformInfo, driver().clGetDeviceIDs};
  const DeviceIdentity card = identify(device, queries);
  std::string description = card.name;
  for (const std::string& part : {card.board, card.model, card.type, card.platform, card.driver, card.version,
                                  card.id, std::to_string(place_of(device, queries))}) {
    description += '\0' + part;
  }
  return description;
}

}  // namespace clbench::layer
