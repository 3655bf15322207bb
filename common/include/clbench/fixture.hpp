#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "clbench/buffer.hpp"
#include "clbench/device.hpp"
#include "clbench/kernel.hpp"
#include "clbench/random.hpp"
#include "clbench/run.hpp"

namespace clbench {

/// How much one run does. With nothing counted, a row is a bare time.
struct Work {
  /// GB/s, GFLOPS or items a second.
  enum class Rate { bytes, flops, items };

  double bytes = 0;
  double flops = 0;
  double ceiling_share = 1;  ///< the part of that work which the case's ceiling limits
  double items = 0;
  /// The one rate that the row gives. Without it, the row gives a rate for all that is counted.
  std::optional<Rate> headline = {};
  /// Whether --cache=cold applies. Without it, that is so for a row that gives GB/s.
  std::optional<bool> flush = {};
  /// What the items are, in the plural: "pixels", "hashes". Named items lead the row's rates.
  const char* item_name = nullptr;
  bool in_registers = false;  ///< its bytes never reach memory, so a roofline does not count them
};

/// One benchmark. Its constructor takes a Setup and makes the kernels and buffers.
class Fixture {
 public:
  using Counters = std::map<std::string, double>;

  virtual ~Fixture() = default;
  [[nodiscard]] virtual Work work() const = 0;
  /// Enqueues one run, and does not wait for it.
  virtual void enqueue(Run& run) = 0;
  /// Enqueues another way to the same outputs, such as a simpler kernel, for Buffer::expect_reference. It
  /// runs once, untimed, on the same arrays, which are then put back as they were.
  virtual void enqueue_reference(Run& /*run*/) {}
  /// Throws WrongResult unless the outputs of one run are right. It may be called after any run. Where it
  /// reads none of them, the row is not verified.
  virtual void check() {}
  /// Figures of the fixture's own for one timed run. The row gets the median of each.
  [[nodiscard]] virtual Counters own_counters(std::span<const Run::Interval> /*commands*/) const {
    return {};
  }
  /// The row's label, where that depends on what the device chose in the last run. Otherwise it is empty.
  [[nodiscard]] virtual std::string label_after_run() const { return {}; }
};

/// The OpenCL C name of float or double.
template <class T>
constexpr const char* kRealName = std::is_same_v<T, double> ? "double" : "float";

/// What a fixture's constructor builds with. A call throws Unsupported where the device falls short.
class Setup {
 public:
  virtual ~Setup() = default;

  [[nodiscard]] virtual const Device& device() const = 0;
  /// Those of --build-options that reach this case: a ceiling is timed without them.
  [[nodiscard]] virtual const std::string& build_options() const = 0;
  /// The in-order queue that commands go to by default.
  [[nodiscard]] virtual const Queue& main_queue() const = 0;
  /// A further queue.
  virtual const Queue& queue(const std::string& name, bool in_order) = 0;

  /// A kernel of an embedded file. The file is compiled once for each set of `defines` ("-DREAL=float").
  virtual Kernel kernel(const std::string& file, const std::string& name, const std::string& defines) = 0;
  Kernel kernel(const std::string& file, const std::string& name) { return kernel(file, name, ""); }

  /// Text for the row's label.
  virtual void label(const std::string& text) = 0;

  /// Which of `count` forms of the run is the fastest on this device. The work_id covers them all.
  virtual size_t fastest(size_t count, const std::function<void(Run&, size_t form)>& enqueue) = 0;

  void require_fp64() const {
    if (!device().fp64) throw Unsupported("the device has no fp64 (cl_khr_fp64 or cl_amd_fp64)");
  }

  /// An array whose element i is `value(i)`. Several threads call `value`.
  template <class T, class Value>
  Buffer<T> input(const std::string& name, size_t count, Value value, Place place = Place::device) {
    return make<T>({name, Role::input, place, count, sizeof(T), generator<T>(name, count, std::move(value))});
  }
  /// An array of random values, seeded by its name.
  template <class T>
  Buffer<T> input(const std::string& name, size_t count) {
    return input<T>(name, count, Random<T>::named(name));
  }
  /// An array of these values, such as those of `read_array`.
  template <class T>
  Buffer<T> input(const std::string& name, std::vector<T> values) {
    const size_t count = values.size();
    return input<T>(name, count, std::move(values));
  }
  /// An array that a run updates in place. Every run starts from `value(i)`.
  template <class T, class Value>
  Buffer<T> inout(const std::string& name, size_t count, Value value) {
    return make<T>(
        {name, Role::inout, Place::device, count, sizeof(T), generator<T>(name, count, std::move(value))});
  }
  /// The same, starting from random values that are seeded by its name.
  template <class T>
  Buffer<T> inout(const std::string& name, size_t count) {
    return inout<T>(name, count, Random<T>::named(name));
  }
  /// The same, starting from these values.
  template <class T>
  Buffer<T> inout(const std::string& name, std::vector<T> values) {
    const size_t count = values.size();
    return inout<T>(name, count, std::move(values));
  }
  /// An array that a run writes: a result, or scratch space.
  template <class T>
  Buffer<T> output(const std::string& name, size_t count, Place place = Place::device) {
    return make<T>({name, Role::output, place, count, sizeof(T), {}});
  }

 private:
  template <class T>
  friend class Image;

  virtual std::shared_ptr<Storage> declare(Storage::Spec spec) = 0;

  template <class T>
  Buffer<T> make(Storage::Spec spec) {
    if constexpr (std::is_same_v<detail::ScalarOf<T>, double>) require_fp64();
    spec.lanes = detail::Lanes<T>::kCount;
    return Buffer<T>(declare(std::move(spec)));
  }

  template <class T, class Value>
  static Storage::Visitor generator(const std::string& name, size_t elements, Value value) {
    if constexpr (std::is_same_v<Value, std::vector<T>>) {
      detail::require_count(name, elements, value.size());
      const auto values = std::make_shared<const Value>(std::move(value));
      return [values](void* data, size_t first, size_t count) {
        std::memcpy(data, values->data() + first, count * sizeof(T));
      };
    } else {
      // The memory may not be aligned for a wide vector.
      return [value](void* data, size_t first, size_t count) {
        for (size_t i = 0; i < count; ++i) {
          const T element = value(first + i);
          std::memcpy(static_cast<std::byte*>(data) + i * sizeof(T), &element, sizeof(T));
        }
      };
    }
  }
};

}  // namespace clbench
