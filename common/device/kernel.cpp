#include "clbench/kernel.hpp"

#include <algorithm>
#include <bit>

#include "clbench/buffer.hpp"
#include "support/text.hpp"

namespace clbench {

Kernel::Kernel(cl::Kernel handle, const Device& device, Tiles tiles)
    : Kernel(std::move(handle), device, std::move(tiles), {}) {}

Kernel::Kernel(cl::Kernel handle, const Device& device, Tiles tiles, Code code)
    : handle_(std::move(handle)),
      name_(trim(handle_.getInfo<CL_KERNEL_FUNCTION_NAME>())),
      tiles_(std::move(tiles)) {
  const auto required = handle_.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device.handle);
  const auto sides = device.handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  size_t limit =
      std::min(device.max_group, handle_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle));
  // NVIDIA understates both limits: it reports 256 work-items and 48 KiB of local memory for kernels that
  // run with more. Its compiler fits the registers to the required size, and refuses too much memory.
  const bool nvidia = device.nvidia_sm != 0;

  if (required[0] == 0) {
    const size_t items = std::bit_floor(std::min({limit, sides[0], size_t{256}}));
    const size_t width = std::min<size_t>(items, 16);
    line_ = {items, 1};
    plane_ = {width, std::min(items / width, sides[1])};
  } else {
    if (nvidia) limit = device.max_group;
    const size_t items = required[0] * required[1] * required[2];
    if (items > limit || required[0] > sides[0] || required[1] > sides[1]) {
      throw Unsupported(
          fmt::format("{} needs work-groups of {} work-items; the device allows {}", name_, items, limit));
    }
    line_ = plane_ = {required[0], required[1]};
  }

  const auto local = handle_.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device.handle);
  if (local > device.local_memory && !nvidia) {
    throw Unsupported(fmt::format("{} needs {} of local memory; the device has {}", name_,
                                  format_bytes(static_cast<double>(local)),
                                  format_bytes(static_cast<double>(device.local_memory))));
  }
  code.local_bytes = local;
  code.private_bytes = handle_.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device.handle);
  code_ = std::make_shared<Code>(std::move(code));
}

size_t Kernel::tile(const std::string& macro) const {
  if (const size_t value = tile_or(macro, 0)) return value;
  throw std::runtime_error(fmt::format("the file of kernel {} must define {}", name_, macro));
}

size_t Kernel::tile_or(const std::string& macro, size_t fallback) const {
  const auto found = tiles_.find(macro);
  return found == tiles_.end() ? fallback : found->second;
}

Grid Kernel::cover(size_t x) const { return groups(ceil_div(x, tile_or("TILE_X", line_[0]))); }

Grid Kernel::cover(size_t x, size_t y) const {
  return groups(ceil_div(x, tile_or("TILE_X", plane_[0])), ceil_div(y, tile_or("TILE_Y", plane_[1])));
}

Grid Kernel::groups(size_t x) const { return {{x * line_[0], line_[1]}, {line_[0], line_[1]}}; }

Grid Kernel::groups(size_t x, size_t y) const {
  return {{x * plane_[0], y * plane_[1]}, {plane_[0], plane_[1]}};
}

}  // namespace clbench
