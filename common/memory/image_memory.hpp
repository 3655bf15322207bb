#pragma once

#include <array>
#include <cstddef>

#include "clbench/buffer.hpp"
#include "clbench/device.hpp"

namespace clbench {

/// An OpenCL image, and copies between it and a buffer of the same bytes.
class ImageMemory {
 public:
  /// Throws Unsupported where the device cannot have such an image. Allocates nothing.
  ImageMemory(const Device& device, cl::CommandQueue queue, const Storage::Spec& spec);

  void allocate() { handle_ = make(); }
  /// Moves the contents to a new image.
  void renew();
  [[nodiscard]] const cl::Memory& handle() const { return handle_; }

  void copy_from(const cl::Buffer& buffer) const;
  void copy_to(const cl::Buffer& buffer) const;

 private:
  void require_format() const;
  void require_size(const Device& device) const;
  [[nodiscard]] cl::Memory make() const;

  cl::CommandQueue queue_;
  cl::Context context_;
  const Storage::Spec& spec_;
  ImageLayout layout_;
  cl_mem_flags flags_;
  std::array<size_t, 3> region_;
  cl::Memory handle_;
};

}  // namespace clbench
