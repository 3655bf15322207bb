// How a source file adds its benchmarks and flags to the program.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "clbench/fixture.hpp"

namespace clbench {

/// One row to be: a name and the way to make its fixture.
struct Case {
  std::string name;
  std::function<std::unique_ptr<Fixture>(Setup&)> make;
  std::string ceiling;           ///< what peak_percent is of: "copy", "fp32", "fp64"…; empty for none
  std::string defines_ceiling;   ///< the ceiling that this case measures; of several, the last that runs
  bool reports_overlap = false;  ///< adds the overlap_percent and idle_percent counters
  bool includes_host = false;    ///< the host's work is part of the run, so waiting for it earns no warning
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

  /// Adds a case whose fixture is `F(setup, args...)`.
  template <class F, class... Args>
  Case& add(std::string name, Args... args) {
    Case& added = cases.emplace_back();
    added.name = std::move(name);
    added.make = [args...](Setup& setup) { return std::make_unique<F>(setup, args...); };
    return added;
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
};

/// At namespace scope, records a library's version as the context key `version.<library>`.
struct Version {
  Version(const char* library, const std::string& version);
};

/// The whole program: parses the flags, runs the registered families and returns the exit status.
int main(int argc, char** argv);

}  // namespace clbench
