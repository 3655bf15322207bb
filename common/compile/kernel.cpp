#include "clbench/kernel.hpp"

#include <algorithm>
#include <bit>

#include <fmt/ranges.h>

#include "clbench/buffer.hpp"
#include "support/text.hpp"

namespace clbench {
namespace {

void require_local(const std::string& kernel, size_t needed, size_t most) {
  if (needed <= most) return;
  throw TooLarge(fmt::format("{} needs {} of local memory; the device has {}", kernel, format_bytes(needed),
                             format_bytes(most)));
}

// NVIDIA reports 48 KiB for every chip, but from the H100 on a kernel may declare more. For earlier chips,
// some versions of its compiler accept such a kernel too, and only the launch fails.
size_t most_declared_local(const Device& device) {
  return device.nvidia_sm >= 90 ? size_t{227} << 10U : device.local_memory;
}

Grid solid_grid(const std::array<size_t, 3>& group, size_t x, size_t y, size_t z) {
  return {{x * group[0], y * group[1], z * group[2]}, {group[0], group[1], group[2]}};
}

Grid flat_grid(const std::array<size_t, 3>& group, size_t x, size_t y) {
  if (group[2] != 1) return solid_grid(group, x, y, 1);
  return {{x * group[0], y * group[1]}, {group[0], group[1]}};
}

}  // namespace

Kernel::Kernel(cl::Kernel handle, const Device& device, Tiles tiles, Code code,
               std::shared_ptr<detail::Signature> signature)
    : handle_(std::move(handle)),
      name_(trim(handle_.getInfo<CL_KERNEL_FUNCTION_NAME>())),
      tiles_(std::move(tiles)),
      signature_(std::move(signature)),
      most_local_(device.local_memory) {
  const auto required = handle_.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device.handle);
  std::copy_n(device.handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().begin(), 3, most_extent_.begin());
  const size_t limit =
      std::min(device.max_group, handle_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle));
  // NVIDIA reports 256 work-items for kernels that run with more: it fits the registers to the required size.
  most_items_ = device.nvidia_sm != 0 ? device.max_group : limit;

  if (required[0] == 0) {
    const size_t items = std::bit_floor(std::min({limit, most_extent_[0], size_t{256}}));
    const size_t width = std::min<size_t>(items, 16);
    const size_t height = std::min(items / width, most_extent_[1]);
    const size_t lower = std::min<size_t>(height, 4);
    groups_ = {
        {{items, 1, 1}, {width, height, 1}, {width, lower, std::min(height / lower, most_extent_[2])}}};
  } else {
    use_group({required[0], required[1], required[2]});
  }

  code.local_bytes = handle_.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device.handle);
  code.private_bytes = handle_.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device.handle);
  require_local(name_, code.local_bytes, most_declared_local(device));
  code_ = std::make_shared<Code>(std::move(code));
}

void Kernel::use_group(const Extent& group) {
  const size_t items = elements(group[0], elements(group[1], group[2]));
  if (items == 0) throw std::runtime_error(fmt::format("a work-group of {} has a side of 0", name_));
  if (items > most_items_) {
    throw TooLarge(fmt::format("{} needs work-groups of {} work-items; the device allows {}", name_, items,
                               most_items_));
  }
  if (!std::ranges::equal(group, most_extent_, std::less_equal())) {
    throw TooLarge(fmt::format("{} needs work-groups of {} work-items; the device allows sides of {}", name_,
                               fmt::join(group, "x"), fmt::join(most_extent_, "x")));
  }
  groups_.fill(group);
}

Kernel Kernel::with_group(size_t x, size_t y, size_t z) const {
  Kernel shaped = *this;
  shaped.use_group({x, y, z});
  return shaped;
}

std::shared_ptr<const Kernel::Code> Kernel::code_with_local(size_t bytes) const {
  const auto code = std::make_shared<Code>(*code_);
  code->local_bytes += bytes;
  require_local(name_, code->local_bytes, most_local_);
  return code;
}

size_t Kernel::tile(const std::string& macro) const {
  if (const size_t value = tile_or(macro, 0)) return value;
  throw std::runtime_error(fmt::format("the file of kernel {} must define {}", name_, macro));
}

size_t Kernel::tile_or(const std::string& macro, size_t fallback) const {
  const auto found = tiles_.find(macro);
  return found == tiles_.end() ? fallback : found->second;
}

Grid Kernel::cover(size_t x) const { return groups(ceil_div(x, tile_or("TILE_X", groups_[0][0]))); }

Grid Kernel::cover(size_t x, size_t y) const {
  const Extent& group = groups_[1];
  return groups(ceil_div(x, tile_or("TILE_X", group[0])), ceil_div(y, tile_or("TILE_Y", group[1])));
}

Grid Kernel::cover(size_t x, size_t y, size_t z) const {
  const Extent& group = groups_[2];
  return groups(ceil_div(x, tile_or("TILE_X", group[0])), ceil_div(y, tile_or("TILE_Y", group[1])),
                ceil_div(z, tile_or("TILE_Z", group[2])));
}

Grid Kernel::groups(size_t x) const { return flat_grid(groups_[0], x, 1); }

Grid Kernel::groups(size_t x, size_t y) const { return flat_grid(groups_[1], x, y); }

Grid Kernel::groups(size_t x, size_t y, size_t z) const { return solid_grid(groups_[2], x, y, z); }

}  // namespace clbench
