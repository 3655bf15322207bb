#include "memory/image_memory.hpp"

#include <algorithm>
#include <string_view>

namespace clbench {
namespace {

struct ImageType {
  const char* name;
  cl_mem_object_type type;
  std::array<cl_device_info, 3> limits;
};

const ImageType& image_type(const ImageLayout& layout) {
  constexpr cl_device_info kWidth = CL_DEVICE_IMAGE2D_MAX_WIDTH;
  constexpr cl_device_info kHeight = CL_DEVICE_IMAGE2D_MAX_HEIGHT;
  constexpr cl_device_info kLayers = CL_DEVICE_IMAGE_MAX_ARRAY_SIZE;
  static constexpr std::array<ImageType, 5> kTypes = {
      {{"image1d_t", CL_MEM_OBJECT_IMAGE1D, {kWidth}},
       {"image2d_t", CL_MEM_OBJECT_IMAGE2D, {kWidth, kHeight}},
       {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, {kWidth, kLayers}},
       {"image3d_t",
        CL_MEM_OBJECT_IMAGE3D,
        {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH}},
       {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, {kWidth, kHeight, kLayers}}}};
  return kTypes.at(layout.height == 0 ? 0 : (layout.depth == 0 ? 1 : 3) + (layout.layered ? 1 : 0));
}

std::string format_name(cl_uint value) {
  return image_constants().contains(value) ? image_constants().at(value) : fmt::format("{:#x}", value);
}

}  // namespace

const std::map<cl_uint, std::string>& image_constants() {
  // clang-format off
#define NAMED(value) {value, #value}
  static const std::map<cl_uint, std::string> names = {
      NAMED(CL_R), NAMED(CL_A), NAMED(CL_RG), NAMED(CL_RA), NAMED(CL_RGB), NAMED(CL_RGBA), NAMED(CL_BGRA),
      NAMED(CL_ARGB), NAMED(CL_INTENSITY), NAMED(CL_LUMINANCE), NAMED(CL_SNORM_INT8), NAMED(CL_SNORM_INT16),
      NAMED(CL_UNORM_INT8), NAMED(CL_UNORM_INT16), NAMED(CL_SIGNED_INT8), NAMED(CL_SIGNED_INT16),
      NAMED(CL_SIGNED_INT32), NAMED(CL_UNSIGNED_INT8), NAMED(CL_UNSIGNED_INT16), NAMED(CL_UNSIGNED_INT32),
      NAMED(CL_HALF_FLOAT), NAMED(CL_FLOAT), NAMED(CL_ADDRESS_NONE), NAMED(CL_ADDRESS_CLAMP_TO_EDGE),
      NAMED(CL_ADDRESS_CLAMP), NAMED(CL_ADDRESS_REPEAT), NAMED(CL_ADDRESS_MIRRORED_REPEAT),
      NAMED(CL_FILTER_NEAREST), NAMED(CL_FILTER_LINEAR)};
#undef NAMED
  // clang-format on
  return names;
}

size_t ImageLayout::pixels() const {
  return elements(width, elements(std::max<size_t>(height, 1), std::max<size_t>(depth, 1)));
}

const char* ImageLayout::type_name() const { return image_type(*this).name; }

ImageLayout ImageLayout::completed(const detail::Argument::Type& pixel) const {
  static const std::map<std::string_view, cl_channel_type> types = {
      {"float", CL_FLOAT},        {"char", CL_SIGNED_INT8},    {"short", CL_SIGNED_INT16},
      {"int", CL_SIGNED_INT32},   {"uchar", CL_UNSIGNED_INT8}, {"ushort", CL_UNSIGNED_INT16},
      {"uint", CL_UNSIGNED_INT32}};
  static const std::map<size_t, cl_channel_order> orders = {{1, CL_R}, {2, CL_RG}, {4, CL_RGBA}};
  ImageLayout whole = *this;
  if (channels == 0 && types.contains(pixel.name)) whole.channels = types.at(pixel.name);
  if (order == 0 && orders.contains(pixel.lanes)) whole.order = orders.at(pixel.lanes);
  return whole;
}

ImageMemory::ImageMemory(const Device& device, cl::CommandQueue queue, const Storage::Spec& spec)
    : queue_(std::move(queue)),
      context_(queue_.getInfo<CL_QUEUE_CONTEXT>()),
      spec_(spec),
      layout_(spec.image.value_or(ImageLayout())),
      flags_(spec.role == Role::input ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE),
      region_{layout_.width, std::max<size_t>(layout_.height, 1), std::max<size_t>(layout_.depth, 1)} {
  if (layout_.width == 0 || (layout_.height == 0 && (layout_.depth != 0 || layout_.layered))) {
    throw std::runtime_error(
        fmt::format("the image {} has no {}", spec.name, layout_.width == 0 ? "width" : "height"));
  }
  if (layout_.channels == 0 || layout_.order == 0) {
    throw std::runtime_error(
        fmt::format("no format follows from the pixels of {}: give its `channels` and `order`", spec.name));
  }
  if (!device.images) throw Unsupported("the device has no images");
  require_format();
  require_size(device);
}

void ImageMemory::require_format() const {
  std::vector<cl::ImageFormat> formats;
  context_.getSupportedImageFormats(flags_, image_type(layout_).type, &formats);
  for (const cl::ImageFormat& format : formats) {
    if (format.image_channel_order == layout_.order && format.image_channel_data_type == layout_.channels)
      return;
  }
  throw Unsupported(fmt::format("the device has no {} of {} and {}, which {} needs", layout_.type_name(),
                                format_name(layout_.order), format_name(layout_.channels), spec_.name));
}

void ImageMemory::require_size(const Device& device) const {
  for (size_t side = 0; side < region_.size() && image_type(layout_).limits.at(side) != 0; ++side) {
    size_t most = 0;
    device.handle.getInfo(image_type(layout_).limits.at(side), &most);
    if (region_.at(side) <= most) continue;
    throw Unsupported(fmt::format("the image {} has a {} of {}; the device allows {}", spec_.name,
                                  std::array{"width", "height", "depth"}.at(side), region_.at(side), most));
  }
}

void ImageMemory::allocate() {
  const cl::ImageFormat format(layout_.order, layout_.channels);
  cl_image_desc description{};
  description.image_type = image_type(layout_).type;
  description.image_width = layout_.width;
  description.image_height = layout_.height;
  description.image_depth = layout_.depth;
  if (layout_.layered) {
    description.image_array_size =
        std::exchange(layout_.depth == 0 ? description.image_height : description.image_depth, 0);
  }
  cl_int status = CL_SUCCESS;
  const cl::Image2D image(clCreateImage(context_(), flags_, &format, &description, nullptr, &status), false);
  if (status != CL_SUCCESS) throw cl::Error(status, "clCreateImage");

  const size_t pixel = image.getImageInfo<CL_IMAGE_ELEMENT_SIZE>();
  if (pixel != spec_.element_size) {
    throw std::runtime_error(fmt::format("a pixel of {} and {} has {} bytes, but one of {} has {}",
                                         format_name(layout_.order), format_name(layout_.channels), pixel,
                                         spec_.name, spec_.element_size));
  }
  if (handle_() != nullptr) queue_.enqueueCopyImage(handle_, image, {}, {}, region_);
  queue_.finish();
  handle_ = image;
}

}  // namespace clbench
