// Memory that the harness looks after. A fixture gets it from Setup.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "clbench/errors.hpp"
#include "clbench/opencl.hpp"

namespace clbench {

enum class Role {
  input,   ///< filled once, and checked to be unchanged
  output,  ///< poisoned before the first run, and again before the last
  inout,   ///< restored before every run, outside the measurement
};

/// Where an array lives: on the device, or in host memory that is page-locked or ordinary.
enum class Place { device, pinned, pageable };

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
  };

  explicit Storage(Spec spec) : spec(std::move(spec)) {}
  virtual ~Storage() = default;

  virtual const cl::Buffer& memory() = 0;
  virtual void* host() = 0;
  /// Visits the present contents in pieces, on several threads. Of the exceptions that the visitor
  /// throws, the one from the lowest index comes out.
  virtual void scan(const Visitor& visit) = 0;
  /// Whether the element at `data` still holds the poison.
  [[nodiscard]] virtual bool is_poison(const void* data) const = 0;

  const Spec spec;
};

/// How Buffer::expect compares.
struct Match {
  double tolerance = 0;  ///< absolute; 0 asks for the same bits
  size_t offset = 0;     ///< elements at the start that must stay unwritten; indexes count from after them
  size_t columns = 0;    ///< where set, a mismatch is shown as [row][column]
};

/// An array of T between two guard zones. Pass it to Run::launch as a kernel argument.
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
    std::vector<T> all(size());
    storage_->scan([&](void* data, size_t first, size_t count) {
      std::memcpy(all.data() + first, data, count * sizeof(T));
    });
    return all;
  }

  /// Throws WrongResult at the first element that is not `expected(index)`, which several threads call.
  template <class Expected>
  void expect(Expected expected, Match match = {}) const {
    storage_->scan([&](void* data, size_t first, size_t count) {
      size_t position = first;
      for (const T& actual : std::span(static_cast<const T*>(data), count)) {
        if (position >= match.offset) {
          const T wanted = expected(position - match.offset);
          if (!matches(actual, wanted, match.tolerance)) mismatch(position, actual, wanted, match);
        } else if (!storage_->is_poison(&actual)) {
          throw WrongResult(
              fmt::format("{} was written at {}, before its offset of {}", name(), position, match.offset));
        }
        ++position;
      }
    });
  }

  /// A value read from this buffer, for a message.
  [[nodiscard]] std::string show(const T& value) const {
    return storage_->is_poison(&value) ? "never written" : fmt::format("{}", +value);
  }

 private:
  static bool matches(T actual, T wanted, double tolerance) {
    using Bytes = std::array<std::byte, sizeof(T)>;
    if (tolerance == 0) return std::bit_cast<Bytes>(actual) == std::bit_cast<Bytes>(wanted);
    return std::abs(static_cast<double>(actual) - static_cast<double>(wanted)) <= tolerance;  // NaN fails
  }

  [[noreturn]] void mismatch(size_t position, const T& actual, T wanted, const Match& match) const {
    const size_t index = position - match.offset;
    const auto where = match.columns == 0
                           ? fmt::format("[{}]", index)
                           : fmt::format("[{}][{}]", index / match.columns, index % match.columns);
    throw WrongResult(fmt::format("{}{} is {}, expected {}", name(), where, show(actual), +wanted));
  }

  std::shared_ptr<Storage> storage_;
};

/// a × b, held at 2⁶² so that an absurd shape is refused for its size and cannot wrap round to a small one.
constexpr size_t elements(size_t a, size_t b) {
  constexpr size_t kMost = size_t{1} << 62U;
  return b != 0 && a > kMost / b ? kMost : a * b;
}

constexpr size_t ceil_div(size_t value, size_t step) { return (value + step - 1) / step; }
constexpr size_t round_up(size_t value, size_t step) { return ceil_div(value, step) * step; }

}  // namespace clbench
