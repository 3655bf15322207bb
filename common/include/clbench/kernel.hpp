#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "clbench/device.hpp"

namespace clbench {

/// The ranges of one launch.
struct Grid {
  cl::NDRange global;
  cl::NDRange local = cl::NullRange;
  cl::NDRange offset = cl::NullRange;
};

/// A compiled kernel that knows its own geometry, so that editing its file changes the launch too.
/// The work-group is its reqd_work_group_size, or else up to 256 work-items as the device allows.
class Kernel {
 public:
  using Tiles = std::map<std::string, size_t>;

  /// What the compiler was given, and what it made.
  struct Code {
    std::string hash = {};  ///< empty where the harness cannot tell what was compiled
    std::string options = {};
    size_t local_bytes = 0;
    size_t private_bytes = 0;
    std::optional<size_t> registers = {};
    std::optional<size_t> spill_bytes = {};
  };

  Kernel() = default;
  /// Throws Unsupported where the device cannot run the kernel.
  Kernel(cl::Kernel handle, const Device& device, Tiles tiles);
  Kernel(cl::Kernel handle, const Device& device, Tiles tiles, Code code);

  [[nodiscard]] const cl::Kernel& handle() const { return handle_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::shared_ptr<const Code>& code() const { return code_; }

  /// The value of one of the file's macros whose name starts with TILE_.
  [[nodiscard]] size_t tile(const std::string& macro) const;

  /// Enough whole work-groups for x (by y) elements. One group covers TILE_X (by TILE_Y) elements where
  /// the file defines those, and otherwise one element for each work-item.
  [[nodiscard]] Grid cover(size_t x) const;
  [[nodiscard]] Grid cover(size_t x, size_t y) const;

  /// Exactly this many work-groups.
  [[nodiscard]] Grid groups(size_t x) const;
  [[nodiscard]] Grid groups(size_t x, size_t y) const;

 private:
  [[nodiscard]] size_t tile_or(const std::string& macro, size_t fallback) const;

  cl::Kernel handle_;
  std::string name_;
  Tiles tiles_;
  std::shared_ptr<const Code> code_;
  std::array<size_t, 2> line_{};   // the work-group of a one-dimensional launch
  std::array<size_t, 2> plane_{};  // and of a two-dimensional one
};

}  // namespace clbench
