// What a device is called, and how to tell it from others.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "clbench/device.hpp"

namespace clbench {

/// Whether `wanted` is one of the words of an extension string.
bool has_extension(const std::string& extensions, const std::string& wanted);

/// Fills in `board`, `model`, `bus_address`, `uuid` and `id`, given the device's other facts.
void identify(Device& device, const std::string& extensions);

/// AMD's driver gives a `slot` such as "02:00.0" with no PCI domain, and an MI300A has a GPU there in each of
/// four domains. This is the whole address where only one AMD device has that slot, and otherwise empty.
std::string amd_bus_address(const std::string& slot,
                            const std::filesystem::path& devices = "/sys/bus/pci/devices");

/// What two results must share to be gated against each other: a name without the parts that a driver's
/// update changes, and with the compute units where nothing else tells two boards of one chip apart.
std::string model_of(const Device& device);

/// Some drivers give every card of a model the same UUID.
void make_ids_distinct(std::vector<Device>& devices);

}  // namespace clbench
