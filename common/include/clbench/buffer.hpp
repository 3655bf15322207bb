// Memory that the harness looks after. A fixture gets it from Setup.
#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "clbench/elements.hpp"
#include "clbench/errors.hpp"
#include "clbench/match.hpp"
#include "clbench/opencl.hpp"

namespace clbench {

enum class Role {
  input,   ///< filled once, and checked to be unchanged
  output,  ///< poisoned before the first run, and again before the last
  inout,   ///< restored before every run, outside the measurement
};

/// Where an array lives: on the device, or in host memory that is page-locked or ordinary.
enum class Place { device, pinned, pageable };

/// The size and format of an Image.
struct ImageLayout {
  size_t width = 0;
  size_t height = 0;             ///< 0 for one dimension
  size_t depth = 0;              ///< 0 for fewer than three
  cl_channel_type channels = 0;  ///< such as CL_UNORM_INT8. By default CL_FLOAT, or the pixel's integers
  cl_channel_order order = 0;  ///< such as CL_BGRA. By default CL_R, CL_RG or CL_RGBA, as the pixel has lanes
  bool layered = false;        ///< the last dimension counts layers, as in an image2d_array_t

  [[nodiscard]] size_t pixels() const;
  /// "image2d_t" and so on.
  [[nodiscard]] const char* type_name() const;
  /// With the defaults that follow from the type of a pixel.
  [[nodiscard]] ImageLayout completed(const detail::Argument::Type& pixel) const;
};

/// The untyped side of a Buffer. Nothing is allocated until the first use, so a case that does not fit
/// is skipped before it takes any memory.
class Storage {
 public:
  /// Works on `count` elements at `data`, of which the first has index `first`.
  using Visitor = std::function<void(void* data, size_t first, size_t count)>;

  struct Spec {
    std::string name;
    Role role;
    Place place;
    size_t count;
    size_t element_size;
    Visitor generate;  ///< empty for an output
    size_t lanes = 1;
    std::optional<ImageLayout> image = {};
  };

  explicit Storage(Spec spec) : spec(std::move(spec)) {}
  virtual ~Storage() = default;

  virtual const cl::Buffer& memory() = 0;
  virtual const cl::Memory& image() = 0;
  virtual void* host() = 0;
  /// Visits the present contents in pieces, on several threads. Of the exceptions that the visitor
  /// throws, the one from the lowest index comes out.
  virtual void scan(const Visitor& visit) = 0;
  /// Whether the element at `data` still holds the poison.
  [[nodiscard]] virtual bool is_poison(const void* data) const = 0;
  /// The elements that the fixture's reference left here.
  [[nodiscard]] virtual const void* reference() const = 0;

  detail::Argument as_image_argument() {
    const bool read_only = spec.role == Role::input;
    return {{detail::Argument::Kind::image, spec.image->type_name(), 1, read_only}, sizeof(cl_mem), &image()};
  }

  /// Throws WrongResult. `lane` is that of a vector which differs.
  [[noreturn]] void mismatch(size_t index, size_t lane, const Match& match, const std::string& actual,
                             const std::string& wanted) const;

  const Spec spec;
};

namespace detail {
/// Throws unless the values given for an array are as many as it has elements.
void require_count(const std::string& name, size_t elements, size_t given);
/// Has the system back fresh memory on all cores. One core takes longer over that than a check does.
void map_pages(void* data, size_t bytes);
}  // namespace detail

/// An array of T between two guard zones. Pass it to Run::launch as a kernel argument. T is a number, a
/// vector such as cl_float4, a std::array of numbers, or a struct.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::shared_ptr<Storage> storage) : storage_(std::move(storage)) {}

  [[nodiscard]] const std::string& name() const { return storage_->spec.name; }
  [[nodiscard]] size_t size() const { return storage_->spec.count; }
  [[nodiscard]] size_t bytes() const { return size() * sizeof(T); }
  [[nodiscard]] const Storage& storage() const { return *storage_; }
  /// The OpenCL buffer of an array on the device.
  [[nodiscard]] const cl::Buffer& memory() const { return storage_->memory(); }
  /// The address of an array on the host.
  [[nodiscard]] T* host() const { return static_cast<T*>(storage_->host()); }

  /// The value that element `index` of an input started with.
  [[nodiscard]] T initial(size_t index) const {
    T value;
    storage_->spec.generate(&value, index, 1);
    return value;
  }

  /// A copy of the present contents.
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> all;
    all.reserve(size());
    detail::map_pages(all.data(), bytes());
    all.resize(size());
    storage_->scan([&](void* data, size_t first, size_t count) {
      std::memcpy(all.data() + first, data, count * sizeof(T));
    });
    return all;
  }

  /// Throws WrongResult at the first element that is not `expected(index)`, which several threads call.
  template <class Expected>
  void expect(Expected expected, Match match = {}) const {
    compare(expected, match, [](const Scalar& wanted) { return fmt::format("expected {}", +wanted); });
  }

  /// The same against a list, such as one from a file.
  void expect(const std::vector<T>& expected, Match match = {}) const {
    detail::require_count(name(), size() - match.offset, expected.size());
    expect([&](size_t index) { return expected[index]; }, match);
  }

  /// The same against what Fixture::enqueue_reference left in this array.
  void expect_reference(Match match = {}) const {
    const auto* bytes = static_cast<const std::byte*>(storage_->reference());
    const auto expected = [&](size_t index) {
      T value;
      std::memcpy(&value, bytes + (match.offset + index) * sizeof(T), sizeof(T));
      return value;
    };
    compare(expected, match, [&](const Scalar& wanted) { return "and in the reference " + show(wanted); });
  }

  /// A number read from this buffer, for a message.
  [[nodiscard]] std::string show(const detail::ScalarOf<T>& value) const {
    return storage_->is_poison(&value) ? "never written" : fmt::format("{}", +value);
  }

  /// For Run.
  [[nodiscard]] detail::Argument as_argument() const {
    return {detail::Argument::type_of<T>(detail::Argument::Kind::buffer), sizeof(cl_mem), &memory()};
  }

 protected:
  std::shared_ptr<Storage> storage_;

 private:
  using Scalar = detail::ScalarOf<T>;

  template <class Expected, class Describe>
  void compare(Expected& expected, const Match& match, Describe describe) const {
    constexpr size_t kLanes = detail::Lanes<T>::kCount;
    storage_->scan([&](void* data, size_t first, size_t count) {
      const Match rule = match;  // a copy stays in registers
      const auto* actual = static_cast<const Scalar*>(data);
      for (size_t position = first; position < first + count; ++position, actual += kLanes) {
        if (position < rule.offset) {
          if (storage_->is_poison(actual)) continue;
          throw WrongResult(
              fmt::format("{} was written at {}, before its offset of {}", name(), position, rule.offset));
        }
        const T value = expected(position - rule.offset);
        const auto wanted = std::bit_cast<detail::LanesOf<T>>(value);
        for (size_t lane = 0; lane < kLanes && (lane == 0 || lane != rule.lanes); ++lane) {
          if (rule.accepts(actual[lane], wanted[lane])) continue;
          storage_->mismatch(position - rule.offset, lane, match, show(actual[lane]), describe(wanted[lane]));
        }
      }
    });
  }
};

/// a × b, held at 2⁶² so that an absurd shape is refused for its size and cannot wrap round to a small one.
constexpr size_t elements(size_t a, size_t b) {
  constexpr size_t kMost = size_t{1} << 62U;
  return b != 0 && a > kMost / b ? kMost : a * b;
}

constexpr size_t ceil_div(size_t value, size_t step) { return (value + step - 1) / step; }
constexpr size_t round_up(size_t value, size_t step) { return ceil_div(value, step) * step; }

}  // namespace clbench
