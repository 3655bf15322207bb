// Compiled programs on disk. Each NAME.bin is the driver's own format (PTX text on NVIDIA), and
// NAME.bin.id beside it holds its checksum and device, because drivers crash on a binary that is not theirs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "clbench/device.hpp"

namespace clbench {

class Binaries {
 public:
  using Bytes = std::vector<unsigned char>;

  Binaries(std::filesystem::path folder, const Device& device);

  // Each of these throws UsageError.
  void prepare_to_save() const;
  void prepare_to_load() const;
  /// `recipe` is everything that the compiler was given.
  void save(const std::string& file, const std::string& recipe, const Bytes& binary) const;
  [[nodiscard]] Bytes load(const std::string& file, const std::string& recipe) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(std::string file, const std::string& recipe) const;
  [[nodiscard]] std::string read_checked(const std::filesystem::path& path) const;

  std::filesystem::path folder_;
  std::string device_;
};

}  // namespace clbench
