#pragma once

#include <array>
#include <cstddef>
#include <map>

#include "clbench/buffer.hpp"
#include "clbench/device.hpp"

namespace clbench {

/// The names of OpenCL's usual constants for formats and samplers.
const std::map<cl_uint, std::string>& image_constants();

/// An OpenCL image, and copies between it and a buffer of the same bytes.
class ImageMemory {
 public:
  /// Throws Unsupported where the device cannot have such an image. Allocates nothing.
  ImageMemory(const Device& device, cl::CommandQueue queue, const Storage::Spec& spec);

  /// Makes a new image, with the contents of any earlier one.
  void allocate();
  [[nodiscard]] const cl::Memory& handle() const { return handle_; }

  void copy_from(const cl::Buffer& buffer) const {
    queue_.enqueueCopyBufferToImage(buffer, handle_, 0, {}, region_);
  }
  void copy_to(const cl::Buffer& buffer) const {
    queue_.enqueueCopyImageToBuffer(handle_, buffer, {}, region_, 0);
  }

 private:
  void require_format() const;
  void require_size(const Device& device) const;

  cl::CommandQueue queue_;
  cl::Context context_;
  const Storage::Spec& spec_;
  ImageLayout layout_;
  cl_mem_flags flags_;
  std::array<size_t, 3> region_;
  cl::Image2D handle_;  // the bindings' calls take any kind of image in this wrapper
};

}  // namespace clbench
