#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "clbench/run.hpp"
#include "compile/build_settings.hpp"
#include "compile/signature.hpp"
#include "compile/sources.hpp"
#include "compile/tunables.hpp"

namespace clbench {

struct Program {
  cl::Program handle;
  Unit unit = {};
  std::string options = {};  ///< the fixture's and the user's
  Kernel::Tiles tiles = {};
  detail::Aliases aliases = {};
  std::string hash = {};
  std::string vendor_instruction = {};
  std::string usage = {};
  int64_t build_ns = 0;
  std::exception_ptr failure = {};  ///< kept, so that a broken file is compiled once too

  [[nodiscard]] Kernel kernel(const std::string& name, const Device& device) const;
};

/// Compiles each program once, for the device of a queue.
class Programs {
 public:
  /// Throws UsageError for options, parameters or binaries that cannot work.
  Programs(const Device& device, const Queue& queue, const BuildSettings& settings);

  /// The user's options and parameters reach it only if it is `adjustable`.
  const Program& get(const std::string& file, const std::string& defines, bool adjustable);

  /// The parameters of the programs that are asked for from now on. At first, those of --param.
  void use(const Params& params);
  /// The value in force of a tunable that the host reads, and whose default it gives.
  std::optional<long long> value_of(Tunable tunable);
  /// What the parameters could reach, of all that has been asked for since `use`.
  [[nodiscard]] const std::set<const Program*>& adjustable_programs() const { return adjustable_programs_; }
  [[nodiscard]] const std::vector<Tunable>& host_tunables() const { return host_tunables_; }

  /// A kernel of the harness itself, which the user's build options do not reach.
  Kernel internal(const std::string& file, const std::string& name);

  /// Whether the driver is known to have compiled a program since the last call, for want of it in its cache.
  bool take_cache_miss() { return std::exchange(has_missed_cache_, false); }

  /// The user's values that have reached a program since the last call, as a message would name them.
  std::set<std::string> take_reached() { return std::exchange(reached_, {}); }

  /// The parameters that have reached no program.
  [[nodiscard]] const Params& unused_params() const { return unused_; }

  /// The `count` numbers that a kernel `clbench_report(global long*)` at the end of the unit writes.
  [[nodiscard]] std::vector<cl_long> report(const Unit& unit, size_t count) const {
    return run_reporter(unit.compile(context, device), count);
  }

  const Device& device;
  const Queue& queue;
  const cl::Context context = queue.handle.getInfo<CL_QUEUE_CONTEXT>();
  const BuildSettings settings;
  const Sources sources{settings.kernel_dir, settings.cases};

 private:
  void note_reached(const std::string& file);
  void build(Program& program) const;
  [[nodiscard]] cl::Program compile_or_load(const Unit& unit, const std::set<std::string>& tiles) const;
  [[nodiscard]] std::vector<cl_long> run_reporter(const cl::Program& program, size_t count) const;

  Params params_ = settings.params;
  Params unused_ = settings.params;
  std::set<std::string> reached_;
  bool has_missed_cache_ = false;
  std::set<const Program*> adjustable_programs_;
  std::vector<Tunable> host_tunables_;
  std::map<std::tuple<std::string, std::string, Params>, Program> cache_;
};

}  // namespace clbench
