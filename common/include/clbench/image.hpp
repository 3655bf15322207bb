// Images and samplers, for kernels that take them.
#pragma once

#include <array>
#include <string>
#include <utility>

#include "clbench/fixture.hpp"

namespace clbench {

/// An OpenCL image whose pixel is a T, such as cl_uchar4 or float. It is poisoned, checked and restored as a
/// Buffer is, and pixel (x, y, z) has the index (z · height + y) · width + x.
///
///     Image<cl_uchar4>::input(setup, "photo", {.width = 640, .height = 480, .channels = CL_UNORM_INT8})
///
/// Making one throws Unsupported where the device lacks images, that format or that size.
template <class T>
class Image : private Buffer<T> {
 public:
  Image() = default;

  /// An image whose pixel i is `value(i)`, or that holds the pixels of a std::vector.
  template <class Value>
  static Image input(Setup& setup, const std::string& name, const ImageLayout& layout, Value value) {
    return {setup, name, Role::input, layout, Setup::generator<T>(name, layout.pixels(), std::move(value))};
  }
  /// An image of random values, seeded by its name.
  static Image input(Setup& setup, const std::string& name, const ImageLayout& layout) {
    return input(setup, name, layout, Random<T>::named(name));
  }
  /// An image that a run both reads and writes. Every run starts from `value`.
  template <class Value>
  static Image inout(Setup& setup, const std::string& name, const ImageLayout& layout, Value value) {
    return {setup, name, Role::inout, layout, Setup::generator<T>(name, layout.pixels(), std::move(value))};
  }
  /// An image that a run writes.
  static Image output(Setup& setup, const std::string& name, const ImageLayout& layout) {
    return {setup, name, Role::output, layout, {}};
  }

  using Buffer<T>::bytes;
  using Buffer<T>::expect;
  using Buffer<T>::expect_reference;
  using Buffer<T>::initial;
  using Buffer<T>::name;
  using Buffer<T>::read;
  using Buffer<T>::size;
  using Buffer<T>::storage;

  [[nodiscard]] const ImageLayout& layout() const { return *storage().spec.image; }
  [[nodiscard]] size_t width() const { return layout().width; }
  [[nodiscard]] size_t height() const { return layout().height; }
  [[nodiscard]] size_t depth() const { return layout().depth; }
  /// The OpenCL image.
  [[nodiscard]] const cl::Memory& memory() const { return this->storage_->image(); }

  /// For Run.
  [[nodiscard]] detail::Argument as_argument() const { return this->storage_->as_image_argument(); }

 private:
  Image(Setup& setup, const std::string& name, Role role, const ImageLayout& layout,
        Storage::Visitor generate)
      : Buffer<T>(setup.make<T>({.name = name,
                                 .role = role,
                                 .place = Place::device,
                                 .count = layout.pixels(),
                                 .element_size = sizeof(T),
                                 .generate = std::move(generate),
                                 .image = layout.completed(detail::Argument::type_of<T>({}))})) {}
};

/// How a kernel reads an image between and beyond its pixels.
class Sampler {
 public:
  Sampler() = default;
  /// For example `Sampler(setup, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST)`.
  Sampler(Setup& setup, cl_addressing_mode addressing, cl_filter_mode filter, bool normalized = false)
      : settings_{addressing, filter, normalized ? cl_uint{CL_TRUE} : cl_uint{CL_FALSE}} {
    if (!setup.device().images) throw Unsupported("the device has no images");
    handle_ =
        cl::Sampler(setup.main_queue().handle.getInfo<CL_QUEUE_CONTEXT>(), settings_[2], addressing, filter);
  }

  [[nodiscard]] const cl::Sampler& handle() const { return handle_; }

  /// For Run.
  [[nodiscard]] detail::Argument as_argument() const {
    return {{detail::Argument::Kind::sampler, "sampler_t"}, sizeof(cl_sampler), &handle_};
  }
  [[nodiscard]] const std::array<cl_uint, 3>& as_terms() const { return settings_; }

 private:
  std::array<cl_uint, 3> settings_{};
  cl::Sampler handle_;
};

}  // namespace clbench
