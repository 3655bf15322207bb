#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "clbench/device.hpp"

namespace clbench {

namespace detail {
class Signature;
}  // namespace detail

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
  /// Throws TooLarge where the device cannot run the kernel.
  Kernel(cl::Kernel handle, const Device& device, Tiles tiles, Code code,
         std::shared_ptr<detail::Signature> signature);

  [[nodiscard]] const cl::Kernel& handle() const { return handle_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::shared_ptr<const Code>& code() const { return code_; }

  /// The value of one of the file's macros whose name starts with TILE_.
  [[nodiscard]] size_t tile(const std::string& macro) const;
  /// The same, or `fallback` where the file does not define it.
  [[nodiscard]] size_t tile_or(const std::string& macro, size_t fallback) const;
  /// The same two for a number that is no side of a tile. The name of its macro starts with HOST_.
  [[nodiscard]] size_t number(const std::string& macro) const { return tile(macro); }
  [[nodiscard]] size_t number_or(const std::string& macro, size_t fallback) const {
    return tile_or(macro, fallback);
  }

  /// This kernel with a work-group of your choice, for one that counts on a size which its file does not
  /// require. Throws TooLarge where the device cannot run that.
  [[nodiscard]] Kernel with_group(size_t x, size_t y = 1, size_t z = 1) const;

  /// Enough whole work-groups for x (by y, by z) elements. One group covers TILE_X (by TILE_Y, by TILE_Z)
  /// elements where the file defines those, and otherwise one element for each work-item.
  [[nodiscard]] Grid cover(size_t x) const;
  [[nodiscard]] Grid cover(size_t x, size_t y) const;
  [[nodiscard]] Grid cover(size_t x, size_t y, size_t z) const;

  /// Exactly this many work-groups.
  [[nodiscard]] Grid groups(size_t x) const;
  [[nodiscard]] Grid groups(size_t x, size_t y) const;
  [[nodiscard]] Grid groups(size_t x, size_t y, size_t z) const;

  /// For the harness: what holds its launches to its parameters.
  [[nodiscard]] detail::Signature& signature() const { return *signature_; }
  /// For the harness: its code when `local` arguments add these bytes. Throws TooLarge where they do not fit.
  [[nodiscard]] std::shared_ptr<const Code> code_with_local(size_t bytes) const;

 private:
  using Extent = std::array<size_t, 3>;

  void use_group(const Extent& group);

  cl::Kernel handle_;
  std::string name_;
  Tiles tiles_;
  std::shared_ptr<const Code> code_;
  std::shared_ptr<detail::Signature> signature_;
  std::array<Extent, 3> groups_{};  // the work-group of a launch in one, two and three dimensions
  Extent most_extent_{};
  size_t most_items_ = 0;
  size_t most_local_ = 0;
};

}  // namespace clbench
