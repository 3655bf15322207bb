// Compiled programs on disk. Each NAME.bin is the driver's own format (PTX text on NVIDIA), and
// NAME.bin.id beside it holds its checksum and device, because drivers crash on a binary that is not theirs.
#pragma once

#include <filesystem>
#include <string>

#include "compile/unit.hpp"

namespace clbench {

/// Every failure is a UsageError.
class Binaries {
 public:
  Binaries(std::filesystem::path folder, const Device& device);

  void prepare_to_save() const;
  void prepare_to_load() const;
  void save(const Unit& unit, const cl::Program& program) const;
  [[nodiscard]] cl::Program load(const Unit& unit, const cl::Context& context) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(const Unit& unit) const;
  [[nodiscard]] std::string read_checked(const std::filesystem::path& path) const;

  std::filesystem::path folder_;
  cl::Device device_;
  std::string owner_;
};

}  // namespace clbench
