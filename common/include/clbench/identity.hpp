#pragma once

#include <string>

namespace clbench {

/// What a device is called, and how to tell it from others.
struct DeviceIdentity {
  std::string name;
  std::string board;  ///< the name on the box, which for AMD is not `name`
  std::string model;  ///< what two results must share to be gated against each other
  std::string type;   ///< "gpu", "cpu" or "other"
  std::string platform;
  std::string driver;
  std::string version;      ///< of OpenCL
  std::string id;           ///< a hash that tells two cards of one model apart
  std::string bus_address;  ///< "0000:03:00.0"; empty where unknown
  std::string uuid;         ///< 16 bytes, or none
};

}  // namespace clbench
