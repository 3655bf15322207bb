#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>

#include "clbench/buffer.hpp"
#include "clbench/device.hpp"
#include "clbench/kernel.hpp"
#include "clbench/random.hpp"
#include "clbench/run.hpp"

namespace clbench {

/// How much one run does: bytes for GB/s, or flops for GFLOPS, or neither for a bare time.
struct Work {
  double bytes = 0;
  double flops = 0;
  double ceiling_share = 1;  ///< the part of that work which the case's ceiling limits
};

/// One benchmark. Its constructor takes a Setup and makes the kernels and buffers.
class Fixture {
 public:
  virtual ~Fixture() = default;
  [[nodiscard]] virtual Work work() const = 0;
  /// Enqueues one run, and does not wait for it.
  virtual void enqueue(Run& run) = 0;
  /// Throws WrongResult unless the outputs of one run are right.
  virtual void check() = 0;
};

/// The OpenCL C name of float or double.
template <class T>
constexpr const char* kRealName = std::is_same_v<T, double> ? "double" : "float";

/// What a fixture's constructor builds with. A call throws Unsupported where the device falls short.
class Setup {
 public:
  virtual ~Setup() = default;

  [[nodiscard]] virtual const Device& device() const = 0;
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

  /// The device time of some commands in nanoseconds, for choosing between forms of a kernel.
  virtual double time(const std::function<void(Run&)>& enqueue) = 0;

  void require_fp64() const {
    if (!device().fp64) throw Unsupported("the device has no fp64 (cl_khr_fp64 or cl_amd_fp64)");
  }

  /// An array whose element i is `value(i)`. Several threads call `value`.
  template <class T, class Value>
  Buffer<T> input(const std::string& name, size_t count, Value value, Place place = Place::device) {
    return make<T>({name, Role::input, place, count, sizeof(T), generator<T>(value)});
  }
  /// An array of random values, seeded by its name.
  template <class T>
  Buffer<T> input(const std::string& name, size_t count) {
    return input<T>(name, count, Random<T>::named(name));
  }
  /// An array that a run updates in place. Every run starts from `value(i)`.
  template <class T, class Value>
  Buffer<T> inout(const std::string& name, size_t count, Value value) {
    return make<T>({name, Role::inout, Place::device, count, sizeof(T), generator<T>(value)});
  }
  /// The same, starting from random values that are seeded by its name.
  template <class T>
  Buffer<T> inout(const std::string& name, size_t count) {
    return inout<T>(name, count, Random<T>::named(name));
  }
  /// An array that a run writes: a result, or scratch space.
  template <class T>
  Buffer<T> output(const std::string& name, size_t count, Place place = Place::device) {
    return make<T>({name, Role::output, place, count, sizeof(T), {}});
  }

 private:
  virtual std::shared_ptr<Storage> declare(Storage::Spec spec) = 0;

  template <class T>
  Buffer<T> make(Storage::Spec spec) {
    if constexpr (std::is_same_v<T, double>) require_fp64();
    return Buffer<T>(declare(std::move(spec)));
  }

  template <class T, class Value>
  static Storage::Visitor generator(Value value) {
    return [value](void* data, size_t first, size_t count) {
      for (size_t i = 0; i < count; ++i) static_cast<T*>(data)[i] = value(first + i);
    };
  }
};

}  // namespace clbench
