// How a source file adds its benchmarks and flags to the program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "clbench/fixture.hpp"

namespace clbench {

/// One row to be: what it is, and the way to make its fixture.
struct Case {
  /// Whose code a row times. A ceiling measures the device, so it never fails a gate.
  enum class Role { kernel, library, vendor, ceiling };

  /// One parameter of the problem.
  struct Axis {
    std::string name;
    std::variant<int64_t, double, std::string> value;
  };

  /// A case whose fixture is `F(setup, args...)`.
  template <class F, class... Args>
  static Case of(Args... args) {
    Case made;
    made.make = [args...](Setup& setup) { return std::make_unique<F>(setup, args...); };
    return made;
  }

  /// Adds an axis, and its part of the name: "m:4096" for a number, and the bare value for text.
  template <class Value>
  Case& axis(std::string key, Value value) {
    if constexpr (std::is_integral_v<Value>) {
      return add_axis({std::move(key), static_cast<int64_t>(value)});
    } else if constexpr (std::is_floating_point_v<Value>) {
      return add_axis({std::move(key), static_cast<double>(value)});
    } else {
      return add_axis({std::move(key), std::string(value)});
    }
  }
  Case& add_axis(Axis added);

  /// Sets the name, "Family/variant", and forgets the axes. Any further parts of it become axes.
  Case& rename(std::string text);

  std::string name;
  std::function<std::unique_ptr<Fixture>(Setup&)> make;
  std::string ceiling;            ///< what peak_percent is of: "copy", "fp32", "fp64"…; empty for none
  std::string defines_ceiling;    ///< the ceiling that this case measures; of several, the last that runs
  bool includes_host = false;     ///< the host's work is part of the run, so waiting for it earns no warning
  Role role = Role::kernel;       ///< a case that defines a ceiling is one, whatever this says
  bool host_dependent = false;    ///< the host sets the time. Transfers and many launches imply it
  bool checks_by_itself = false;  ///< `check` verifies memory of the fixture's own, and reads no Buffer
  std::string family = {};
  std::string variant = {};
  std::vector<Axis> axes = {};
  bool emulated = false;  ///< it reaches its result by other arithmetic than its work counts
  /// Set where a family's variants solve its problem in ways that do not compare, such as "pivoted". A report
  /// sets a row beside a vendor's only where they agree in this.
  std::string algorithm = {};
  std::string file = {};  ///< for the harness: the case file that describes it
};

/// The dimensions of a problem. A single number stands for a square or a cube.
using Shape = std::vector<size_t>;

/// A family's shapes, by when they run.
struct Shapes {
  std::vector<Shape> core = {};   ///< on every device
  std::vector<Shape> gpu = {};    ///< on GPUs, and with --full
  std::vector<Shape> full = {};   ///< with --full
  std::vector<Shape> check = {};  ///< with --check, in place of the others: small and awkward
};

/// Collects the cases that the command line asks for.
class Plan {
 public:
  struct Request {
    const Device* device = nullptr;  ///< null when listing on a machine with no device
    bool full = false;
    bool check = false;
    std::vector<Shape> sizes = {};  ///< from --size
  };

  explicit Plan(Request request) : request(std::move(request)) {}

  [[nodiscard]] bool on_gpu() const { return request.device != nullptr && request.device->is_gpu(); }

  /// The shapes to run, each with `rank` dimensions: those of --size that fit, or else those of `lists`.
  [[nodiscard]] std::vector<Shape> shapes(size_t rank, const Shapes& lists) const;

  /// Whether `shape` is in the default selection only because the device is a GPU.
  [[nodiscard]] bool is_gpu_extra(const Shape& shape, const Shapes& lists) const;

  /// Adds a case whose fixture is `F(setup, args...)`:
  ///
  ///     plan.add<Saxpy>("Saxpy/scalar", n).axis("n", n).ceiling = "copy";
  template <class F, class... Args>
  Case& add(std::string name, Args... args) {
    return cases.emplace_back(Case::of<F>(args...)).rename(std::move(name));
  }

  const Request request;
  std::deque<Case> cases;
};

/// At namespace scope, registers a function that adds a family's cases to a plan.
struct Family {
  explicit Family(void (*add_cases)(Plan&));
};

/// At namespace scope, registers a flag of the form --name=VALUE. `apply` runs once the device is
/// known and before any benchmark, with an empty value when the flag is absent; it may throw UsageError.
/// What it returns goes into the context, under the flag's name with `_` for `-`.
struct Flag {
  using Apply = std::string (*)(const std::string& value, const Device* device);
  Flag(const char* name, const char* value_name, const char* help, Apply apply);

  std::string name, value_name, help;
  Apply apply;
};

/// At namespace scope, records a library's version as the context key `version.<library>`.
struct Version {
  Version(const char* library, const std::string& version);
};

/// The whole program: parses the flags, runs what is registered and returns the exit status. A program's
/// own main may call it, once.
int main(int argc, char** argv);

}  // namespace clbench
